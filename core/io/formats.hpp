#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/io/csv/csv_fields.hpp"
#include "core/io/table_reader.hpp"

// The table of file formats. docs/development/development.md says how to add one.

namespace mdcbench {

/// What a format's folder gives to the table. `input` is at its start, and input.file() is the file's path.
struct FileFormat {
    std::string_view name;  ///< as help and messages list it; empty if the format is only known to be refused
    /// Whether `input` is in this format. It may read lines; the caller rewinds.
    bool (*recognises)(TextInput& input) = nullptr;
    std::unique_ptr<TableReader> (*open)(TextInput input, const TextFormat& format) = nullptr;
    /// In place of `open`, for a grid of cells whose header and column kinds must still be found. It may add
    /// to `format` what the file settles.
    std::unique_ptr<RecordInput> (*records)(TextInput input, TextFormat& format) = nullptr;
};

/// The records of `input`. It is taken for delimited text unless another format with `records` recognises it.
[[nodiscard]] std::unique_ptr<RecordInput> open_records(TextInput input, TextFormat& format);

/// Finds the header of the records, and the kinds of their columns.
[[nodiscard]] std::unique_ptr<TableReader> open_table(std::unique_ptr<RecordInput> records,
                                                      const TextFormat& format);

/// "a CSV, TSV, ARFF or ... file", with all the formats of the table.
[[nodiscard]] const std::string& data_file_phrase();

}  // namespace mdcbench
