#include "core/table/screening.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/phrases.hpp"
#include "core/support/unicode.hpp"
#include "core/table/column_finder.hpp"

namespace mdcbench {
namespace {

/// Too many distinct values to learn from: nearly one a row, one for every second row, or a thousand.
bool names_its_rows(std::size_t distinct, std::size_t cells) {
    return (distinct >= 10 && 10 * distinct > 9 * cells) || (distinct > 50 && 2 * distinct > cells) ||
           distinct > 1000;
}

/// Whether every value is a number followed by the same unit.
bool holds_units(const std::vector<std::string>& values) {
    const auto unit = [](std::string_view value) {
        const std::size_t end = value.find_first_not_of("0123456789.,-");
        return end == 0 || end == std::string_view::npos ? std::string_view() : value.substr(end);
    };
    return values.size() > 2 && !unit(values.front()).empty() &&
           std::all_of(values.begin(), values.end(),
                       [&](const std::string& v) { return unit(v) == unit(values.front()); });
}

}  // namespace

bool screen_text(const Column& column, std::size_t rows, std::vector<std::string>& warnings) {
    if (column.kind != ColumnKind::nominal || column.declared) return true;
    const std::string name = in_quotes(column.name);
    if (column.categories.empty()) {
        warnings.push_back("column " + name + " is empty and was left out");
        return false;
    }
    if (holds_units(column.categories)) {
        warnings.push_back(
            fmt::format("column {} is read as text, as its numbers have a unit ({}); remove the unit to use "
                        "them as numbers",
                        name, in_quotes(column.categories.front())));
    }
    if (!names_its_rows(column.categories.size(), rows - column.missing_cells())) return true;
    warnings.push_back(
        fmt::format("column {} has {} different texts in {}, like an identifier or free text, and was left "
                    "out; --nominal keeps it",
                    name, column.categories.size(), counted(rows, "row")));
    return false;
}

void screen_numbers(const Column& column, std::size_t rows, std::vector<std::string>& warnings) {
    constexpr std::size_t least_rows = 10;
    const auto whole = [](double value) { return value == std::floor(value); };
    if (column.kind != ColumnKind::numeric || column.sparse || rows < least_rows ||
        !std::all_of(column.values.begin(), column.values.end(), whole)) {
        return;
    }
    std::vector<double> sorted = column.values;
    std::sort(sorted.begin(), sorted.end());
    if (std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end()) return;
    const bool consecutive = sorted.back() - sorted.front() < 1.2 * static_cast<double>(rows);
    if (!consecutive && sorted != column.values && loose_key(column.name) != "id") return;
    warnings.push_back("column " + in_quotes(column.name) +
                       " looks like a row number but stays a feature; --ignore leaves it out");
}

void screen_spelling(const Column& column, std::vector<std::string>& warnings) {
    const auto alike = NameIndex(column.categories).look_alikes();
    if (!alike) return;
    warnings.push_back(
        fmt::format("{} and {} in column {} differ only in letter case, blanks, accents or notation, and "
                    "count as different values",
                    in_quotes(column.categories[alike->first]), in_quotes(column.categories[alike->second]),
                    in_quotes(column.name)));
}

void screen_missing(const Table& features, std::vector<std::string>& warnings) {
    std::size_t total = 0;
    std::vector<std::string> names;
    for (const Column& column : features.columns) {
        const std::size_t missing = column.missing_cells();
        total += missing;
        if (missing > 0) names.push_back(column.name);
    }
    if (total == 0) return;
    warnings.push_back(fmt::format("{} in {} will be imputed from the training rows",
                                   counted(total, "missing feature cell"), some_names(names)));
}

}  // namespace mdcbench
