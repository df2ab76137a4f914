#include "core/io/csv/row_likeness.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/table/dates.hpp"

namespace mdcbench {
namespace {

enum class CellSort { gap, number, date, text };

CellSort sort_of(std::string_view cell, std::span<const std::string> missing) {
    if (cell == "?" || stands_for_no_number(cell) || is_among(cell, missing)) return CellSort::gap;
    if (is_written_number(cell)) return CellSort::number;
    return is_written_date(cell) ? CellSort::date : CellSort::text;
}

struct SampledColumn {
    std::map<std::string_view, std::size_t> values;
    std::map<CellSort, std::size_t> sorts;

    [[nodiscard]] bool measures() {
        return sorts[CellSort::number] + sorts[CellSort::date] > sorts[CellSort::text];
    }
    /// Whether it has so few values, so often, that another would be a surprise.
    [[nodiscard]] bool has_few_categories() {
        const auto rare = std::ranges::count_if(values, [](const auto& v) { return v.second == 1; });
        return sorts[CellSort::text] >= std::max<std::size_t>(10, 3 * values.size()) && rare <= 2;
    }
};

SampledColumn sampled_column(std::span<const CsvRecord* const> rows, std::size_t j,
                             std::span<const std::string> missing) {
    SampledColumn column;
    for (const CsvRecord* row : rows) {
        if (j >= row->cells.size()) continue;
        const CellSort sort = sort_of(row->cells[j], missing);
        ++column.sorts[sort];
        if (sort != CellSort::gap) ++column.values[row->cells[j]];
    }
    return column;
}

std::vector<std::string_view> sorted_cells(const CsvRecord& record) {
    std::vector<std::string_view> cells(record.cells.begin(), record.cells.end());
    std::sort(cells.begin(), cells.end());
    return cells;
}

}  // namespace

RowLikeness row_likeness(const CsvRecord& line, std::span<const CsvRecord> rows,
                         std::span<const std::string> missing) {
    std::vector<const CsvRecord*> others;
    const std::vector<std::string_view> own = sorted_cells(line);
    for (const CsvRecord& row : rows) {
        if (sorted_cells(row) != own) others.push_back(&row);
    }
    RowLikeness likeness;
    std::set<std::string_view> oddities;
    for (std::size_t j = 0; j < line.cells.size(); ++j) {
        const std::string& cell = line.cells[j];
        const CellSort sort = sort_of(cell, missing);
        if (sort == CellSort::gap) continue;
        SampledColumn column = sampled_column(others, j, missing);
        const std::size_t known = column.values.count(cell);
        if (sort == CellSort::number || (sort == CellSort::date && column.sorts[sort] > 0)) {
            ++likeness.numbers;
            likeness.known_numbers += known;
            continue;
        }
        ++likeness.texts;
        likeness.known_texts += known;
        if (known > 0) continue;
        if (column.measures()) ++likeness.words;
        if (column.measures() || column.has_few_categories()) oddities.insert(cell);
    }
    likeness.oddities = oddities.size();
    return likeness;
}

}  // namespace mdcbench
