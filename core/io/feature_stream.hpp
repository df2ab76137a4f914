#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/read_options.hpp"
#include "core/table/encoding.hpp"

namespace mdcbench {

struct FeatureChunk {
    Features x;
    std::vector<std::string> ids;  ///< the id column's text, a cell per row; empty if none was asked for
};

/// Encodes a file's rows for a fitted model, in the file's order and in bounded memory (a MAT file is
/// read whole). Columns are found by name and take their types from the encoding; the others, targets
/// included, are not looked at. Every fault is an InputError.
class FeatureStream {
public:
    /// `encoding` must outlive the stream. `id_column` may be empty.
    FeatureStream(const std::filesystem::path& path, const Encoding& encoding, const TextFormat& format = {},
                  const std::string& id_column = {});
    FeatureStream(const FeatureStream&) = delete;
    FeatureStream& operator=(const FeatureStream&) = delete;
    ~FeatureStream();

    /// The next few thousand rows, or nothing at the end.
    [[nodiscard]] std::optional<FeatureChunk> next();
    /// What the rows so far gave cause to say: unseen categories and missing cells, counted.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace mdcbench
