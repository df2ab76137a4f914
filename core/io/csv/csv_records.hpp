#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/csv/csv_read.hpp"
#include "core/support/text_input.hpp"

namespace mdcbench {

/// Without spaces, tabs, no-break spaces and NULs at either end.
[[nodiscard]] std::string_view without_blanks(std::string_view text);

struct CsvRecord : CsvRow {
    std::vector<bool> padded;  ///< per cell, whether blanks were taken off

    /// The number of cells that are not empty.
    [[nodiscard]] std::size_t filled() const;
};

/// Reads the next record that is not blank, whatever its number of cells. False at the end.
[[nodiscard]] bool read_record(TextInput& input, char delimiter, CsvRecord& record);

/// The header and the rows of a delimited file, one row at a time.
class CsvRecords {
public:
    CsvRecords(TextInput input, const TextFormat& format);

    [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
    [[nodiscard]] char delimiter() const { return delimiter_; }
    [[nodiscard]] const TextInput& input() const { return input_; }
    /// What was skipped, renamed or assumed so far.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Reads a row with as many cells as the header. False at the end. With `empty_too`, a line of bare
    /// delimiters is a row.
    [[nodiscard]] bool next(CsvRecord& row, bool empty_too = false);

private:
    void name_columns(std::vector<std::string> cells);
    bool skip_footer(const CsvRecord& first);

    TextInput input_;
    char delimiter_ = ',';
    std::size_t header_line_ = 0;
    std::vector<std::string> header_;
    std::vector<std::string> warnings_;
};

}  // namespace mdcbench
