#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/io/table_reader.hpp"

// The table of file formats. docs/development/formats.md has the steps for adding one.

namespace mdcbench {

/// What a format's folder gives to the table.
struct FileFormat {
    std::string_view name;  ///< as help and messages list it
    /// Whether the start of `input` is in this format. It may read lines; the caller rewinds.
    bool (*recognises)(TextInput& input);
    /// `input` is at its start, and input.file() is the file's path.
    std::unique_ptr<TableReader> (*open)(TextInput input, const TextFormat& format);
};

/// "a CSV, TSV, ARFF or MAT file", with all the formats of the table.
[[nodiscard]] const std::string& data_file_phrase();

}  // namespace mdcbench
