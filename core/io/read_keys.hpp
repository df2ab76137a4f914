#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/read_options.hpp"

// ReadOptions by name, as configs, the command line and the library's users set them.

namespace mdcbench {

enum class DatasetKeyType {
    text,
    path,     ///< a text, relative to the config
    count,    ///< a whole number from 0
    list,     ///< a list of texts, or one text; columns may also be whole numbers
    classes,  ///< a text, or an object of texts by target
};

/// A key of a data set entry. The command-line option has the same name, with - for _.
struct DatasetKey {
    std::string_view name;
    DatasetKeyType type = DatasetKeyType::text;
    std::string_view help;
    std::vector<std::string_view> choices;  ///< empty if any value will do
    bool text_format = false;               ///< it sets a field of TextFormat, so `predict` has it too
};

[[nodiscard]] std::span<const DatasetKey> read_keys();
/// Throws InputError with the nearest name if none of `keys` has this one.
[[nodiscard]] const DatasetKey& key_named(std::span<const DatasetKey> keys, const std::string& name);

/// Sets one key from text: a single value, or a list's items ("TARGET=CLASS" or "CLASS" for `positive`).
/// Throws InputError, without a file or key, on a bad value.
void set_read_option(ReadOptions& read, std::string_view key, const std::vector<std::string>& values);
/// Adds the keys that are set, other than the paths, to a JSON object.
void write_read_options(const ReadOptions& read, nlohmann::json& entry);

/// The value of a key that takes one, and its position among `choices`. Both throw as set_read_option does.
[[nodiscard]] const std::string& single_value(const std::vector<std::string>& values);
[[nodiscard]] std::size_t choice_of(const std::string& value, const std::vector<std::string_view>& choices);

}  // namespace mdcbench
