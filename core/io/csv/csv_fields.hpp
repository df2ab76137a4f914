#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/io/csv/csv_read.hpp"
#include "core/support/text_input.hpp"

// Splitting the lines of a delimited file into cells.

namespace mdcbench {

/// Without spaces, tabs, no-break spaces and NULs at either end.
[[nodiscard]] std::string_view without_blanks(std::string_view text);

/// Whether a line starts as comments usually do, with "# " or "##".
[[nodiscard]] bool starts_remark(std::string_view line);

enum class CellForm : std::uint8_t { bare, padded, quoted };

struct CsvRecord : CsvRow {
    std::vector<CellForm> forms;  ///< per cell
    std::size_t last_line = 0;
    bool blank = false;   ///< the line has nothing but spaces
    bool hashed = false;  ///< the line starts with #
    bool remark = false;  ///< see starts_remark

    /// The number of cells that are not empty.
    [[nodiscard]] std::size_t filled() const;
    /// Whether it has `width` cells, not counting empty ones beyond them.
    [[nodiscard]] bool fits(std::size_t width) const;
};

/// Reads the next record, whatever its number of cells. False at the end.
[[nodiscard]] bool read_any_record(TextInput& input, char delimiter, CsvRecord& record);
/// The same, but it passes over records whose cells are all empty.
[[nodiscard]] bool read_record(TextInput& input, char delimiter, CsvRecord& record);

}  // namespace mdcbench
