#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/io/xlsx/cell_text.hpp"
#include "core/io/xlsx/package.hpp"

namespace mdcbench {

/// What the sheets of a workbook share.
struct WorkbookContext {
    std::vector<std::string> strings;
    std::vector<NumberStyle> styles;
    bool dates_from_1904 = false;
    bool awaits_calculation = false;  ///< it asks that all formulas be worked out when it is opened
    DecimalMark mark = DecimalMark::point;
    std::size_t bytes = 0;  ///< of the cells that have been read
};

/// From 0.
struct CellPlace {
    std::size_t row = 0;
    std::size_t column = 0;

    /// Such as B12.
    [[nodiscard]] std::string name() const;
};

/// It includes both corners.
struct CellRange {
    CellPlace first;
    CellPlace last;
};

/// What Excel's "Format as Table" makes.
struct DeclaredTable {
    std::string name;
    CellRange range;              ///< of its header and its data
    std::size_t header_line = 0;  ///< from 1; 0 if it has no header
    std::size_t totals_rows = 0;  ///< below the range
};

/// From column A up to its last filled cell.
using SheetRow = std::vector<SheetCell>;

struct Sheet {
    std::vector<SheetRow> rows;  ///< from row 1
    CellRange filled;            ///< the least that holds all its cells
    std::vector<CellRange> merges;
    std::vector<DeclaredTable> tables;
    std::vector<bool> hidden;  ///< per column, up to the last filled one
};

[[nodiscard]] Sheet read_sheet(const Package& package, const std::string& path, WorkbookContext& context);

/// Makes one row of a header whose names are merged over several, and gives a merged value below it to every
/// cell of its range. Returns the header's row, from 0. `header_line` is the user's, and `file` is for
/// messages.
std::size_t undo_merges(Sheet& sheet, std::optional<std::size_t> header_line, const std::string& file);

}  // namespace mdcbench
