#include "experiments/suite/catalog/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/table/column_finder.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

Table side_by_side(const std::vector<std::string>& files,
                   const std::function<Table(const std::string&)>& read) {
    Table table;
    for (const std::string& file : files) {
        const Table more = read(file);
        if (!table.columns.empty() && more.rows != table.rows)
            throw std::logic_error(file + " has other rows than the files beside it");
        table.rows = more.rows;
        table.columns.insert(table.columns.end(), more.columns.begin(), more.columns.end());
    }
    return table;
}

void cut_into_ranges(Column& column, std::size_t rows, const std::vector<double>& at) {
    Column ranges{.name = column.name, .kind = ColumnKind::nominal, .declared = true};
    ranges.categories.push_back(fmt::format("below {}", at.front()));
    for (std::size_t c = 1; c < at.size(); ++c)
        ranges.categories.push_back(fmt::format("{} to {}", at[c - 1], at[c]));
    ranges.categories.push_back(fmt::format("from {}", at.back()));
    for (const double value : column.dense_values(rows)) {
        const auto range = std::upper_bound(at.begin(), at.end(), value) - at.begin();
        ranges.values.push_back(is_missing(value) ? missing_value : static_cast<double>(range));
    }
    column = std::move(ranges);
}

Column first_letters(const Column& codes, std::size_t rows, const LetterColumn& step) {
    Column letters{.name = step.name, .kind = ColumnKind::nominal};
    CategoryIndex index(letters.categories);
    for (const double value : codes.dense_values(rows)) {
        const std::string code = codes.text(value);
        const std::size_t at = code.find_first_of(step.among);
        letters.values.push_back(index.add(at == std::string::npos ? step.otherwise : code.substr(at, 1)));
    }
    tidy_categories(letters, rows);
    return letters;
}

}  // namespace

Table follow_recipe(const SetRecipe& recipe, const std::function<Table(const std::string&)>& read) {
    Table table = side_by_side(recipe.parts.front(), read);
    for (std::size_t p = 1; p < recipe.parts.size(); ++p)
        append_rows(table, side_by_side(recipe.parts[p], read));
    const ColumnFinder finder(table.names(), recipe.parts.front().front());
    std::vector<std::size_t> kept = all_rows(table.rows);
    for (const RowFilter& filter : recipe.keep) {
        for (const std::size_t j : finder.listed(filter.columns, "keep")) {
            const std::vector<double> values = table.columns[j].dense_values(table.rows);
            std::erase_if(kept, [&](std::size_t i) {
                return values[i] < filter.from || values[i] > filter.to || values[i] == filter.except;
            });
        }
    }
    table = table.select_rows(kept);
    for (const ColumnCut& cut : recipe.cut) {
        cut_into_ranges(table.columns[finder.named(cut.column, "the recipe cuts")], table.rows, cut.at);
    }
    for (const LetterColumn& step : recipe.letters) {
        const Column& codes = table.columns[finder.named(step.column, "the recipe takes letters from")];
        table.columns.push_back(first_letters(codes, table.rows, step));
    }
    return table;
}

}  // namespace mdcbench
