#include "core/io/row_metadata.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/support/phrases.hpp"
#include "core/table/dates.hpp"

namespace mdcbench {
namespace {

/// A row without a group is a group of its own.
std::vector<std::size_t> group_numbers(Column column, std::size_t rows) {
    merge_spellings(column, rows);
    std::vector<std::size_t> groups;
    std::size_t unused = column.categories.size();
    for (const double value : column.dense_values(rows)) {
        groups.push_back(is_missing(value) ? unused++ : static_cast<std::size_t>(value));
    }
    return groups;
}

/// Whether these are months that were stored as numbers, which puts them out of order: 2022.11 below 2022.2,
/// or 3.2021 above 1.2022.
bool are_months_as_numbers(std::span<const double> times) {
    bool late = false;
    bool early = false;
    for (const double time : times) {
        const std::string text = fmt::format(fmt::runtime(time < 13 ? "{:.4f}" : "{}"), time);
        if (text.find('.') == std::string::npos || !written_period(text)) return false;
        late = late || time < 13 || text.ends_with(".11") || text.ends_with(".12");
        early = early || time < 13 || time - std::floor(time) > 0.15;
    }
    return late && early;
}

std::vector<double> times_in(const Column& column, std::size_t rows) {
    if (column.kind == ColumnKind::nominal || column.missing_cells() > 0) {
        throw InputError({.key = "time",
                          .cause = "column " + in_quotes(column.name) +
                                   (column.kind == ColumnKind::nominal
                                        ? " holds neither dates nor numbers"
                                        : " is empty in " + counted(column.missing_cells(), "row")),
                          .cure = "give every row a number, or a date such as 2024-03-31"});
    }
    std::vector<double> times = column.dense_values(rows);
    if (column.kind == ColumnKind::date || !are_months_as_numbers(times)) return times;
    throw InputError({.key = "time",
                      .cause = "column " + in_quotes(column.name) +
                               " seems to hold months, but as numbers they are out of order",
                      .cure = "write them like 2024-03"});
}

}  // namespace

void set_row_metadata(LabelledTable& data, std::span<Column> columns, std::vector<double> weights,
                      const ReadOptions& options) {
    const std::size_t rows = data.y.rows();
    RowMetadata metadata{.weights = std::move(weights)};
    auto next = columns.begin();
    if (!options.group.empty()) metadata.groups = group_numbers(*next++, rows);
    if (rows_by_group(metadata.groups).size() == 1 && rows > 1) {
        throw InputError({.key = "group",
                          .cause = "column " + in_quotes(columns.front().name) +
                                   " has one value, so no group can be held out",
                          .cure = "name another column, or none"});
    }
    if (!options.time.empty()) metadata.times = times_in(*next++, rows);
    data.y = data.y.with_metadata(std::move(metadata));
    data.ids = {rows, {next, columns.end()}};
}

}  // namespace mdcbench
