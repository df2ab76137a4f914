#include "core/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/table/folds.hpp"
#include "core/table/same_values.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

bool omits_cells(const Column& column, std::size_t row_count) {
    return column.values.size() < row_count;
}

void make_dense(Column& column, std::size_t row_count) {
    if (!column.sparse) return;
    column.values = column.dense_values(row_count);
    column.rows = {};
    column.sparse = false;
}

/// Leaves only the listed categories, in that order. No row may have another.
void keep_categories(Column& column, std::size_t row_count, std::span<const std::size_t> kept) {
    std::vector<std::string> names = std::exchange(column.categories, {});
    std::vector<double> places(names.size());
    for (const std::size_t c : kept) {
        places[c] = static_cast<double>(column.categories.size());
        column.categories.push_back(std::move(names[c]));
    }
    recode(column, row_count, places);
}

}  // namespace

std::string_view kind_name(ColumnKind kind) {
    return kind == ColumnKind::numeric ? "numeric" : kind == ColumnKind::date ? "date" : "nominal";
}

std::vector<double> Column::dense_values(std::size_t row_count) const {
    if (!sparse) return values;
    std::vector<double> cells(row_count);
    for (std::size_t e = 0; e < rows.size(); ++e) cells[rows[e]] = values[e];
    return cells;
}

std::string Column::text(double value) const {
    if (is_missing(value)) return {};
    if (kind == ColumnKind::nominal) return categories[static_cast<std::size_t>(value)];
    const bool whole = std::abs(value) < 1e15 && value == std::floor(value);  // 100000, not 1e+05
    return whole ? std::to_string(static_cast<std::int64_t>(value)) : exact_number(value);
}

std::size_t Column::missing_cells() const {
    return static_cast<std::size_t>(std::count_if(values.begin(), values.end(), is_missing));
}

std::vector<std::size_t> Column::category_counts(std::size_t row_count) const {
    std::vector<std::size_t> counts(categories.size());
    for (const double value : values) {
        if (!is_missing(value)) ++counts[static_cast<std::size_t>(value)];
    }
    if (omits_cells(*this, row_count)) counts.front() += row_count - values.size();
    return counts;
}

RowSelection::RowSelection(const Table& table, std::span<const std::size_t> rows) : rows_(rows) {
    if (std::adjacent_find(rows.begin(), rows.end(), std::greater_equal<>()) != rows.end() ||
        (!rows.empty() && rows.back() >= table.rows)) {
        throw std::invalid_argument("the selected rows must be sorted and lie within the table");
    }
    if (std::none_of(table.columns.begin(), table.columns.end(), [](const Column& c) { return c.sparse; }))
        return;
    positions_.assign(table.rows, rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) positions_[rows[i]] = i;
}

Column RowSelection::select(const Column& column) const {
    Column part{column.name, column.kind, column.categories, column.declared, column.sparse};
    part.spelling = column.spelling;
    part.treatment = column.treatment;
    if (!part.sparse) part.values.reserve(size());
    for_each_stored(column, [&](std::size_t i, double value) {
        if (part.sparse) part.rows.push_back(static_cast<std::uint32_t>(i));
        part.values.push_back(value);
    });
    return part;
}

std::vector<std::string> Table::names() const {
    return mapped(columns, &Column::name);
}

Table Table::select_rows(std::span<const std::size_t> selected) const {
    const RowSelection selection(*this, selected);
    Table result{.rows = selected.size()};
    for (const Column& column : columns) result.columns.push_back(selection.select(column));
    return result;
}

std::vector<std::size_t> category_order(std::span<const std::string> values) {
    std::vector<double> numbers;
    for (const std::string& value : values) {
        if (const auto number = plain_number(value)) numbers.push_back(*number);
    }
    const bool numeric = numbers.size() == values.size();
    std::vector<std::size_t> order = all_rows(values.size());
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return numeric && numbers[a] != numbers[b] ? numbers[a] < numbers[b] : values[a] < values[b];
    });
    return order;
}

void recode(Column& column, std::size_t row_count, std::span<const double> replacements) {
    if (omits_cells(column, row_count) && replacements.front() != 0) make_dense(column, row_count);
    for (double& value : column.values) {
        if (!is_missing(value)) value = replacements[static_cast<std::size_t>(value)];
    }
}

void make_nominal(Column& column, std::size_t row_count) {
    if (column.kind == ColumnKind::nominal) return;
    std::vector<double> distinct = column.values;
    std::erase_if(distinct, is_missing);
    if (omits_cells(column, row_count)) distinct.push_back(0);
    std::sort(distinct.begin(), distinct.end());
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    if (!distinct.empty() && distinct.front() != 0) make_dense(column, row_count);
    for (const double value : distinct) column.categories.push_back(column.text(value));
    for (double& value : column.values) {
        if (is_missing(value)) continue;
        value =
            static_cast<double>(std::lower_bound(distinct.begin(), distinct.end(), value) - distinct.begin());
    }
    column.kind = ColumnKind::nominal;
}

void make_numeric(Column& column, std::size_t row_count) {
    if (column.kind != ColumnKind::nominal) return;
    std::vector<double> numbers;
    for (const std::string& category : column.categories) {
        const auto number = plain_number(category);
        if (!number && !category.empty() && !marks_missing_number(category)) {
            throw InputError({.cause = fmt::format("column {} should be numeric but has the value {}",
                                                   in_quotes(column.name), in_quotes(category)),
                              .cure = "correct the value or the column's type"});
        }
        numbers.push_back(number.value_or(missing_value));
    }
    recode(column, row_count, numbers);
    column.kind = ColumnKind::numeric;
    column.categories = {};
    column.declared = false;
}

void sort_categories(Column& column, std::size_t row_count) {
    keep_categories(column, row_count, category_order(column.categories));
}

void drop_unused_categories(Column& column, std::size_t row_count) {
    const std::vector<std::size_t> counts = column.category_counts(row_count);
    std::vector<std::size_t> used = all_rows(counts.size());
    std::erase_if(used, [&](std::size_t c) { return counts[c] == 0; });
    keep_categories(column, row_count, used);
}

void merge_spellings(Column& column, std::size_t row_count) {
    const std::vector<std::size_t> firsts = first_spellings(column.categories);
    const std::vector<std::size_t> counts = column.category_counts(row_count);
    const std::vector<std::string> names = std::exchange(column.categories, {});
    std::vector<double> places(names.size());
    std::vector<std::size_t> usual;  // for each value, its most frequent spelling; of equals, the shortest
    for (std::size_t c = 0; c < names.size(); ++c) {
        if (firsts[c] == c) {
            places[c] = static_cast<double>(usual.size());
            usual.push_back(c);
        }
        places[c] = places[firsts[c]];
        std::size_t& best = usual[static_cast<std::size_t>(places[c])];
        if (counts[c] > counts[best] || (counts[c] == counts[best] && names[c].size() < names[best].size()))
            best = c;
    }
    for (const std::size_t c : usual) column.categories.push_back(names[c]);
    recode(column, row_count, places);
}

void tidy_categories(Column& column, std::size_t row_count) {
    if (column.kind != ColumnKind::nominal || column.declared) return;
    drop_unused_categories(column, row_count);
    merge_spellings(column, row_count);
    sort_categories(column, row_count);
}

CategoryIndex::CategoryIndex(std::vector<std::string>& categories) : categories_(&categories) {
    for (std::size_t c = 0; c < categories.size(); ++c) index_.emplace(categories[c], c);
}

double CategoryIndex::add(const std::string& name) {
    const auto [entry, added] = index_.try_emplace(name, categories_->size());
    if (added) categories_->push_back(name);
    return static_cast<double>(entry->second);
}

void append_rows(Table& table, const Table& more) {
    for (std::size_t j = 0; j < table.columns.size(); ++j) {
        Column& column = table.columns[j];
        Column tail = more.columns.at(j);
        if (column.kind == ColumnKind::nominal) {
            CategoryIndex index(column.categories);
            const auto places =
                mapped(tail.categories, [&](const std::string& name) { return index.add(name); });
            recode(tail, more.rows, places);
        }
        if (!column.sparse || !tail.sparse) {
            make_dense(column, table.rows);
            make_dense(tail, more.rows);
        }
        for (const std::uint32_t row : tail.rows)
            column.rows.push_back(static_cast<std::uint32_t>(row + table.rows));
        extend(column.values, tail.values);
    }
    table.rows += more.rows;
}

}  // namespace mdcbench
