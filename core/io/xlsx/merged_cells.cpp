#include <algorithm>
#include <map>

#include "core/io/xlsx/sheet.hpp"
#include "core/support/limits.hpp"

namespace mdcbench {
namespace {

std::size_t filled_cells(const SheetRow& row) {
    return static_cast<std::size_t>(
        std::ranges::count_if(row, [](const SheetCell& cell) { return !cell.text.empty(); }));
}

SheetCell& cell_at(Sheet& sheet, CellPlace place) {
    SheetRow& row = sheet.rows[place.row];
    row.resize(std::max(row.size(), place.column + 1));
    return row[place.column];
}

/// The first row that covers over half of the columns, as titles do not.
std::size_t first_table_row(const Sheet& sheet) {
    std::vector<std::size_t> covered(sheet.rows.size());
    for (const auto& [first, last] : sheet.merges) {
        if (first.row == last.row) covered[first.row] += last.column - first.column;
    }
    const std::size_t width = filled_cells(*std::ranges::max_element(sheet.rows, {}, filled_cells));
    for (std::size_t i = 0; i < covered.size(); ++i) {
        if (2 * (covered[i] + filled_cells(sheet.rows[i])) > width) return i;
    }
    return 0;
}

/// The header goes down as far as a name is merged. It also has a second row if that is filled only below the
/// names of groups of columns.
std::size_t last_header_row(Sheet& sheet, std::size_t top) {
    std::size_t bottom = top;
    std::size_t groups = 0;
    std::size_t members = 0;
    for (const auto& [first, last] : sheet.merges) {
        if (first.row != top) continue;
        if (first.column == last.column) bottom = std::max(bottom, last.row);
        if (first.column == last.column || top + 1 == sheet.rows.size()) continue;
        ++groups;
        for (std::size_t j = first.column; j <= last.column; ++j)
            members += cell_at(sheet, {top + 1, j}).text.empty() ? 0U : 1U;
    }
    const bool only_members = members > groups && groups < filled_cells(sheet.rows[top]) &&
                              members == filled_cells(sheet.rows[top + 1]);
    return bottom == top && only_members ? top + 1 : bottom;
}

/// A column keeps its lowest name. The names above it are put in front where it is a number or is not unique.
void join_header(Sheet& sheet, std::size_t top, std::size_t bottom) {
    std::vector<std::string> joined(sheet.filled.last.column + 1);
    std::vector<std::string> lowest(joined.size());
    std::map<std::string, std::size_t> uses;
    for (std::size_t j = 0; j < joined.size(); ++j) {
        for (std::size_t i = top; i <= bottom; ++i) {
            const std::string& text = cell_at(sheet, {i, j}).text;
            if (text.empty() || text == lowest[j]) continue;
            joined[j] += (joined[j].empty() ? "" : " ") + text;
            lowest[j] = text;
        }
        ++uses[lowest[j]];
    }
    for (std::size_t j = 0; j < joined.size(); ++j)
        sheet.rows[bottom][j] = {uses[lowest[j]] > 1 || is_written_number(lowest[j]) ? joined[j] : lowest[j]};
    for (std::size_t i = top; i < bottom; ++i) sheet.rows[i].clear();
}

}  // namespace

std::size_t undo_merges(Sheet& sheet, std::optional<std::size_t> header_line, const std::string& file) {
    // A title or a note, which is alone in its row, stays in its first cell.
    std::erase_if(sheet.merges, [&](const CellRange& merge) {
        return cell_at(sheet, merge.first).text.empty() ||
               (filled_cells(sheet.rows[merge.first.row]) == 1 && merge.last.column > merge.first.column);
    });
    const std::size_t top = header_line ? std::clamp<std::size_t>(*header_line, 1, sheet.rows.size()) - 1
                                        : first_table_row(sheet);
    const std::size_t bottom = header_line == 0U ? top : last_header_row(sheet, top);
    double bytes = 0;
    for (const auto& [first, last] : sheet.merges) {
        const SheetCell value = cell_at(sheet, first);
        const bool across = first.row > top || (first.row == top && (bottom > top || header_line == 0U));
        const std::size_t end = (across ? last.column : first.column) + 1;
        bytes += static_cast<double>((last.row + 1 - first.row) *
                                     (end * sizeof(SheetCell) + (end - first.column) * value.text.size()));
        check_table_size(file, 0, bytes);
        for (std::size_t i = first.row; i <= last.row; ++i) {
            for (std::size_t j = first.column; j < end; ++j) cell_at(sheet, {i, j}) = value;
        }
    }
    if (bottom > top) join_header(sheet, top, bottom);
    return bottom;
}

}  // namespace mdcbench
