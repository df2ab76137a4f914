#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/io/table_reader.hpp"

// The table of file formats. docs/development/formats.md has the steps for adding one.

namespace mdcbench {

/// What a format's folder gives to the table. `input` is at its start, and input.file() is the file's path.
struct FileFormat {
    std::string_view name;  ///< as help and messages list it; empty if the format is only known to be refused
    /// Whether `input` is in this format. It may read lines; the caller rewinds.
    bool (*recognises)(TextInput& input) = nullptr;
    std::unique_ptr<TableReader> (*open)(TextInput input, const TextFormat& format) = nullptr;
    /// In place of `open`, for a grid of cells in which the header and the kinds must still be found: the
    /// grid as delimited text. It sets `format` to fit.
    TextInput (*as_text)(const TextInput& input, TextFormat& format) = nullptr;
};

/// `input` itself, unless its format has `as_text`.
[[nodiscard]] TextInput as_delimited_text(TextInput input, TextFormat& format);

/// "a CSV, TSV, ARFF or ... file", with all the formats of the table.
[[nodiscard]] const std::string& data_file_phrase();

}  // namespace mdcbench
