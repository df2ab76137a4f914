#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/support/lists.hpp"
#include "core/table/column_finder.hpp"
#include "core/table/folds.hpp"
#include "experiments/suite/catalog/entries.hpp"

namespace mdcbench {
namespace {

std::vector<JsonValue> optional_items(const JsonValue& object, const std::string& key) {
    const auto list = object.find(key);
    return list ? list->items() : std::vector<JsonValue>();
}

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

/// NaN, which no comparison holds for, if the filter lacks this key.
double filter_bound(const JsonValue& filter, const std::string& key) {
    const std::optional<JsonValue> bound = filter.find(key);
    return bound ? bound->number() : std::nan("");
}

/// `at` is in ascending order.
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

Column first_letters(const Column& codes, std::size_t rows, const JsonValue& step) {
    const std::string among = step.at("among").text();
    const std::string otherwise = step.at("else").text();
    Column letters{.name = step.at("name").text(), .kind = ColumnKind::nominal};
    CategoryIndex index(letters.categories);
    for (const double value : codes.dense_values(rows)) {
        const std::string code = codes.text(value);
        const std::size_t at = code.find_first_of(among);
        letters.values.push_back(index.add(at == std::string::npos ? otherwise : code.substr(at, 1)));
    }
    tidy_categories(letters, rows);
    return letters;
}

}  // namespace

Table follow_recipe(const JsonValue& recipe, const std::function<Table(const std::string&)>& read) {
    recipe.allow_keys({"parts", "keep", "cut", "letters"});
    const auto parts = mapped(recipe.at("parts").items(), &JsonValue::texts);
    Table table = side_by_side(parts.front(), read);
    for (std::size_t p = 1; p < parts.size(); ++p) append_rows(table, side_by_side(parts[p], read));
    const ColumnFinder finder(table.names(), parts.front().front());
    std::vector<std::size_t> kept = all_rows(table.rows);
    for (const JsonValue& filter : optional_items(recipe, "keep")) {
        filter.allow_keys({"columns", "from", "to", "except"});
        const double from = filter_bound(filter, "from");
        const double to = filter_bound(filter, "to");
        const double except = filter_bound(filter, "except");
        for (const std::size_t j : finder.listed(filter.at("columns").texts(), "keep")) {
            const std::vector<double> values = table.columns[j].dense_values(table.rows);
            std::erase_if(kept, [&](std::size_t i) {
                return values[i] < from || values[i] > to || values[i] == except;
            });
        }
    }
    table = table.select_rows(kept);
    for (const JsonValue& cut : optional_items(recipe, "cut")) {
        cut.allow_keys({"column", "at"});
        Column& column = table.columns[finder.named(cut.at("column").text(), "the recipe cuts")];
        cut_into_ranges(column, table.rows, mapped(cut.at("at").items(), &JsonValue::number));
    }
    for (const JsonValue& step : optional_items(recipe, "letters")) {
        step.allow_keys({"name", "column", "among", "else"});
        const std::size_t codes = finder.named(step.at("column").text(), "the recipe takes letters from");
        table.columns.push_back(first_letters(table.columns[codes], table.rows, step));
    }
    return table;
}

}  // namespace mdcbench
