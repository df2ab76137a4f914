#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/io/csv/csv_fields.hpp"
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

/// A table that a sheet declares, or all of a sheet.
struct SheetTable {
    std::string name;
    std::shared_ptr<Sheet> sheet;
    const DeclaredTable* declared = nullptr;

    [[nodiscard]] CellRange range() const { return declared != nullptr ? declared->range : sheet->filled; }
    [[nodiscard]] std::span<const SheetRow> rows() const {
        return std::span(sheet->rows).subspan(range().first.row, range().last.row + 1 - range().first.row);
    }
};

/// The visible columns of a table as records, for which it takes the sheet's cells. It adds to `format` what
/// the table settles. Throws InputError on cells whose values cannot be known.
[[nodiscard]] std::unique_ptr<RecordInput> sheet_records(const SheetTable& table, const std::string& file,
                                                         TextFormat& format, Warnings warnings);

}  // namespace mdcbench
