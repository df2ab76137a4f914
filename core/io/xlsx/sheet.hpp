#pragma once

#include <cstddef>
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
    bool awaits_calculation =
        false;  ///< it asks a spreadsheet program to work out all formulas on opening it
    DecimalMark mark = DecimalMark::point;
};

/// The cells of a sheet as text, with each merged cell's value in all the rows that it covers.
struct Sheet {
    std::vector<std::vector<std::string>> rows;  ///< from row 1 and column A, each up to its last filled cell
    std::size_t first_column = 0;                ///< the first that has a cell
    std::size_t end_column = 0;                  ///< after the last
    std::string doubtful_number;                 ///< a text such as 1,234, which depends on the decimal mark
    std::string uncalculated;                    ///< the first formula cell that has no stored result
};

[[nodiscard]] Sheet read_sheet(const Package& package, const std::string& path,
                               const WorkbookContext& context);

}  // namespace mdcbench
