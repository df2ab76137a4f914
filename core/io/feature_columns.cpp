#include "core/io/feature_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/io/classes.hpp"
#include "core/support/phrases.hpp"
#include "core/table/encoding.hpp"
#include "core/table/leaks.hpp"
#include "core/table/screening.hpp"

namespace mdcbench {
namespace {

/// For each feature, a warning if it is to be left out because it would flatter the scores: it numbers the
/// rows, or it is a target under other names.
std::vector<std::optional<Warning>> find_leaks(const LabelledTable& data, const Table& features,
                                               const ColumnRoles& roles,
                                               std::span<const std::size_t> row_labels) {
    // A test file may number its rows afresh.
    const std::size_t training_rows =
        data.stored_folds.size() == 1 ? data.stored_folds[0].train.size() : features.rows;
    const std::vector<std::optional<std::size_t>> copied = copied_targets(features, data.y);
    std::vector<std::optional<Warning>> leaks(features.columns.size());
    for (std::size_t j = 0; j < leaks.size(); ++j) {
        const Column& column = features.columns[j];
        const std::optional<std::size_t> target = copied[j];
        const bool index = std::ranges::count(row_labels, roles.requests[j].index) > 0;
        if (roles.requests[j].kind || (!target && !numbers_the_rows(column, training_rows, index))) continue;
        leaks[j] =
            Warning{.kind = target ? "target_copy" : "row_number",
                    .column = column.name,
                    .text = fmt::format("column {} is {} and was left out", in_quotes(column.name),
                                        target ? "a copy of target " + in_quotes(data.target_names[*target])
                                               : "like a row number or an id"),
                    .cure = "you can keep it",
                    .options = {{column.kind == ColumnKind::nominal ? "nominal" : "numeric"}}};
    }
    // The only features of a table are those that the user means.
    if (std::ranges::all_of(leaks, &std::optional<Warning>::has_value))
        leaks.assign(leaks.size(), std::nullopt);
    return leaks;
}

}  // namespace

bool is_free_text(const Column& column, std::size_t rows, const ColumnRoles& roles, std::size_t feature) {
    return roles.as_text[feature] || (!roles.requests[feature].kind && holds_free_text(column, rows));
}

void tidy_cells(Column& column, std::size_t rows, Warnings& warnings) {
    if (column.kind != ColumnKind::nominal || column.declared) return;
    clear_missing_marks(column, rows);
    drop_unused_categories(column, rows);
    const std::vector<std::string> written = column.categories;
    tidy_categories(column, rows);
    if (column.categories.size() == written.size()) return;
    const std::set<std::string_view> kept(column.categories.begin(), column.categories.end());
    std::vector<std::string> merged = written;
    std::erase_if(merged, [&](const std::string& name) { return kept.contains(name); });
    warnings.push_back(
        {.kind = "merged_spellings",
         .column = column.name,
         .count = merged.size(),
         .text = "in column " + in_quotes(column.name) + ", rarer spellings of a value were merged with it",
         .cells = some_names(merged)});
}

void treat_features(Table& features, const ColumnRoles& roles, Warnings& warnings) {
    for (std::size_t j = 0; j < features.columns.size(); ++j) {
        Column& column = features.columns[j];
        if (column.kind == ColumnKind::date) column.treatment = Treatment::calendar;
        if (column.kind == ColumnKind::nominal && !column.declared) {
            clear_missing_marks(column, features.rows);
            drop_unused_categories(column, features.rows);
        }
        if (is_free_text(column, features.rows, roles, j)) {
            column.treatment = Treatment::text;
            require_short_texts(column);
            continue;
        }
        tidy_cells(column, features.rows, warnings);
        if (holds_rare_codes(column, features.rows)) column.treatment = Treatment::codes;
    }
}

std::optional<Column> time_feature(const Table& table, const ColumnRoles& roles) {
    if (!roles.time_gives_cycles) return std::nullopt;
    const auto request = std::ranges::find(roles.requests, true, &ColumnRequest::time);
    Column column = table.columns[static_cast<std::size_t>(request - roles.requests.begin())];
    column.treatment = Treatment::cycles;
    if (column.kind != ColumnKind::date || encoded_width(column, table.rows) == 0) return std::nullopt;
    return column;
}

void set_features(LabelledTable& data, Table table, const ColumnRoles& roles, const FileFacts& facts,
                  bool screens, std::optional<Column> time) {
    std::vector<std::optional<Warning>> leaks(table.columns.size());
    if (screens && !facts.encoded) leaks = find_leaks(data, table, roles, facts.row_labels);
    data.features.rows = table.rows;
    for (std::size_t j = 0; j < table.columns.size(); ++j) {
        Column& column = table.columns[j];
        if (const std::optional<Warning>& leak = leaks[j]) data.warnings.push_back(*leak);
        if (leaks[j] || (!roles.requests[j].kind && !screen_text(column, table.rows, data.warnings))) {
            data.left_out.push_back(column.name);
            std::erase_if(data.warnings, [&](const Warning& warning) {
                return warning.kind == "merged_spellings" && warning.column == column.name;
            });
            continue;
        }
        if (!column.declared && column.treatment != Treatment::text) screen_spelling(column, data.warnings);
        ++(column.kind == ColumnKind::nominal ? data.feature_counts.nominal : data.feature_counts.numeric);
        data.features.columns.push_back(std::move(column));
    }
    if (time) {
        ++data.feature_counts.numeric;
        data.features.columns.push_back(std::move(*time));
    }
    screen_missing(data.features, data.warnings);
    if (!data.features.columns.empty()) return;
    throw InputError(
        {.cause = "no column is left as a feature" +
                  (data.left_out.empty() ? "" : " once " + some_names(data.left_out) + " are left out"),
         .cure = "name fewer targets, or keep a text column",
         .options = {{"text"}, {"nominal"}}});
}

}  // namespace mdcbench
