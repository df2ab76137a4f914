#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/model/trained_model.hpp"

// A model file is a frame around a body. The frame is the same in every version, so that any release
// can tell a newer file from a damaged one. Numbers are 64 bits, little-endian.
//     "mdcbench model\r\n" | format version | the body's length | body | SHA-256 of all that, in hex

namespace mdcbench {

constexpr std::size_t model_format_version = 5;
constexpr std::size_t model_header_length = 32;
constexpr std::size_t model_checksum_length = 64;

/// The bytes of a model file. Equal models give equal bytes.
[[nodiscard]] std::string model_bytes(const Pipeline& pipeline);
/// `python` has the fitted estimators, if the model has any.
[[nodiscard]] Pipeline pipeline_from_bytes(std::string_view bytes,
                                           const std::shared_ptr<Python>& python = {});

/// Throws InputError, naming the file, if it is no model, is cut short or altered, or is too new.
/// `own` reads the state of a model whose method is not built in.
[[nodiscard]] TrainedModel load_model(const std::filesystem::path& path, const Method* own = nullptr);

struct ModelBody {
    std::string_view bytes;
    std::size_t version = model_format_version;
};

/// The two layers of those functions.
[[nodiscard]] std::string model_body(const TrainedModel& trained);
[[nodiscard]] TrainedModel read_model_body(const ModelBody& body, const Method* own = nullptr,
                                           const std::shared_ptr<Python>& python = {});
[[nodiscard]] std::string framed_model(std::string_view body, std::size_t version = model_format_version);
[[nodiscard]] ModelBody unframed_model(std::string_view bytes);

}  // namespace mdcbench
