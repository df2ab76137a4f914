#include "core/table/screening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/support/limits.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/support/words.hpp"
#include "core/table/column_finder.hpp"
#include "core/table/encoders/vocabulary.hpp"
#include "core/table/same_values.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// The share of a nominal column's cells whose value is too rare to be stored.
double rare_share(const Column& column, std::size_t rows) {
    std::size_t rare = 0;
    for (const std::size_t count : column.category_counts(rows))
        rare += count < least_rows_stored ? count : 0;
    return static_cast<double>(rare) /
           static_cast<double>(std::max<std::size_t>(rows - column.missing_cells(), 1));
}

/// Whether it has nearly one value for each cell, or many values and one for every second cell.
bool is_mostly_distinct(const Column& column, std::size_t rows) {
    const std::size_t distinct = column.categories.size();
    const std::size_t cells = rows - column.missing_cells();
    return (distinct >= 10 && 10 * distinct > 9 * cells) || (distinct > 50 && 2 * distinct > cells);
}

/// Too many values to learn from, and hardly a frequent one among them.
bool names_its_rows(const Column& column, std::size_t rows) {
    return (is_mostly_distinct(column, rows) || column.categories.size() > 1000) &&
           rare_share(column, rows) > 0.95;
}

/// The values of the first `rows` cells, sorted; none unless all are whole numbers or missing.
std::vector<double> sorted_whole_numbers(const Column& column, std::size_t rows) {
    if (column.kind != ColumnKind::numeric || column.sparse) return {};
    const auto values = std::span(column.values).first(rows);
    if (std::ranges::any_of(values, [](double value) { return value > std::floor(value); })) return {};
    std::vector<double> sorted(values.begin(), values.end());
    std::erase_if(sorted, is_missing);
    std::sort(sorted.begin(), sorted.end());
    return sorted;
}

/// Whether the first or the last word of the name is one for identifiers.
bool names_an_id(const std::string& name) {
    constexpr auto last_words = std::to_array<std::string_view>(
        {"id", "index", "idx", "key", "no", "nr", "num", "number", "#", "serial", "ref", "row", "record",
         "rownames", "ticket", "invoice", "order"});
    std::string key = lower_case(name);
    if (key.ends_with('.')) key.pop_back();
    const std::string last = key.substr(key.find_last_of(" _-.") + 1);
    return std::ranges::count(last_words, last) > 0 || key.substr(0, key.find_first_of(" _-.")) == "id" ||
           key == "level_0" || name.ends_with("ID") || name.ends_with("Id") || name.ends_with("No");
}

}  // namespace

bool holds_free_text(const Column& column, std::size_t rows) {
    constexpr std::size_t most_sampled = 500;
    const std::vector<std::string>& texts = column.categories;
    if (column.kind != ColumnKind::nominal || column.declared || texts.size() < 10) return false;
    std::vector<std::size_t> lengths;
    for (std::size_t t = 0; t < texts.size(); t += 1 + texts.size() / most_sampled)
        lengths.push_back(prose_length(texts[t]));
    std::ranges::sort(lengths);
    // Names of people, firms and places are short, so texts that often repeat must be longer.
    if (is_mostly_distinct(column, rows) || names_its_rows(column, rows))
        return lengths[3 * lengths.size() / 4] >= 3;
    return lengths[lengths.size() / 2] >= 5 && rare_share(column, rows) >= 0.1;
}

bool holds_rare_codes(const Column& column, std::size_t rows) {
    // In a small table, even the values of a plain category have few rows each.
    constexpr std::size_t small_table = 100;
    constexpr std::size_t few_values = 12;
    const std::vector<std::string>& values = column.categories;
    const auto is_truth = [](const std::string& text) { return truth_value(text).has_value(); };
    if (column.kind != ColumnKind::nominal || column.declared || std::ranges::all_of(values, is_truth))
        return false;
    return values.size() > 1000 ||
           (rare_share(column, rows) > 0 && (rows >= small_table || values.size() > few_values));
}

void require_short_texts(const Column& column, std::size_t rows_before) {
    for (std::size_t i = 0; i < column.values.size(); ++i) {
        if (is_missing(column.values[i])) continue;
        const std::size_t bytes = column.categories[static_cast<std::size_t>(column.values[i])].size();
        if (bytes <= max_text_bytes) continue;
        throw InputError(
            {.cause = fmt::format("the text in row {} of column {} has {} bytes, beyond the limit of {}",
                                  rows_before + i + 1, in_quotes(column.name), bytes, max_text_bytes),
             .cure = "shorten it, or leave the column out",
             .options = {{"ignore"}}});
    }
}

bool screen_text(const Column& column, std::size_t rows, Warnings& warnings) {
    if (column.kind != ColumnKind::nominal || column.declared) return true;
    const std::string name = in_quotes(column.name);
    if (column.categories.empty()) {
        warnings.push_back({.kind = "empty_column",
                            .column = column.name,
                            .text = "column " + name + " is empty and was left out"});
        return false;
    }
    if (column.treatment == Treatment::text || !names_its_rows(column, rows)) return true;
    warnings.push_back(
        {.kind = "identifier",
         .column = column.name,
         .text = fmt::format("column {} has {} different texts in {}, like an identifier, and was left out",
                             name, column.categories.size(), counted(rows, "row")),
         .cure = "you can keep it, as free text or as codes",
         .options = {{"text"}, {"nominal"}}});
    return false;
}

bool numbers_the_rows(const Column& column, std::size_t rows, bool where_index_stands) {
    constexpr std::size_t least_rows = 10;
    std::vector<double> values = sorted_whole_numbers(column, rows);
    const std::size_t cells = values.size();
    values.erase(std::unique(values.begin(), values.end()), values.end());
    // Joined or resampled frames repeat their index.
    if (where_index_stands) return values.size() >= std::clamp<std::size_t>(rows / 2, 2, least_rows);
    if (values.size() < least_rows || 10 * values.size() <= 9 * rows) return false;
    if (names_an_id(column.name)) return true;
    if (values.size() < cells) return false;
    const auto count = static_cast<double>(cells);
    const double range = values.back() - values.front();
    // Measurements in so narrow a range would have about count^2 / (2 range) ties, and most would lie near
    // its middle.
    const bool evenly_spread = values[3 * cells / 4] - values[cells / 4] > 0.35 * range;
    return range < 1.2 * count || (count * count > 16 * range && evenly_spread);
}

void screen_missing_marks(const Column& target, Warnings& warnings) {
    const std::vector<std::string>& classes = target.categories;
    const auto mark = std::ranges::find_if(classes, marks_missing_text);
    const auto has_two_letters = [](const std::string& name) { return name.size() == 2; };
    if (target.declared || mark == classes.end() || std::ranges::all_of(classes, has_two_letters)) return;
    warnings.push_back(
        {.kind = "missing_mark_as_class",
         .column = target.name,
         .text = "a usual mark for a missing cell counts as a class of target " + in_quotes(target.name),
         .cells = in_quotes(*mark),
         .cure = "if it does mark one, say so",
         .options = {{"missing"}}});
}

void screen_test_classes(const Column& training, const Column& test, std::size_t test_rows,
                         Warnings& warnings) {
    if (training.kind != ColumnKind::nominal || training.categories.empty()) return;
    const NameIndex known(training.categories);
    const std::vector<std::size_t> counts = test.category_counts(test_rows);
    std::vector<std::string> unknown;
    std::size_t unknown_rows = 0;
    bool shared = false;
    for (std::size_t c = 0; c < counts.size(); ++c) {
        if (counts[c] == 0 || marks_missing_number(test.categories[c])) continue;
        if (known.find(test.categories[c])) {
            shared = true;
            continue;
        }
        unknown.push_back(test.categories[c]);
        unknown_rows += counts[c];
    }
    if (unknown.empty()) return;
    const std::string classes = some_names(training.categories);
    if (!shared && unknown.size() > 1) {
        throw InputError(
            {.cause = fmt::format("target {} has {} in {} of the test file, but only {} in the training file",
                                  in_quotes(training.name), some_names(unknown), counted(unknown_rows, "row"),
                                  classes),
             .cure = "write its classes alike in both files"});
    }
    warnings.push_back({.kind = "new_class",
                        .column = training.name,
                        .count = unknown_rows,
                        .text = fmt::format("target {} has a class that training lacks in {} of the test "
                                            "file, so no method gets those rows right",
                                            in_quotes(training.name), counted(unknown_rows, "row")),
                        .cells = some_names(unknown) + "; training has " + classes});
}

Warning new_classes_warning(const std::string& target, std::span<const std::string> unseen,
                            std::span<const std::string> trained) {
    return {.kind = "new_class",
            .column = target,
            .text = "target " + in_quotes(target) + " has a class that training did not",
            .cells = some_names(unseen) + "; training had " + some_names(trained)};
}

void screen_spelling(const Column& column, Warnings& warnings) {
    std::map<double, std::string> numbers;
    for (const std::string& name : column.categories) {
        const std::optional<double> number = plain_number(name);
        if (!number || std::abs(*number) >= 1e15 || numbers.emplace(*number, name).second) continue;
        warnings.push_back({.kind = "similar_categories",
                            .column = column.name,
                            .text = "two values of column " + in_quotes(column.name) +
                                    " are equal as numbers, but count as different, like two versions",
                            .cells = in_quotes(numbers[*number]) + " and " + in_quotes(name)});
        return;
    }
}

void screen_missing(const Table& features, Warnings& warnings) {
    std::size_t total = 0;
    std::vector<std::string> names;
    for (const Column& column : features.columns) {
        const std::size_t missing = column.treatment == Treatment::text ? 0 : column.missing_cells();
        total += missing;
        if (missing > 0) names.push_back(column.name);
    }
    if (total == 0) return;
    warnings.push_back({.kind = "imputed_cells",
                        .column = names.size() == 1 ? names[0] : "",
                        .count = total,
                        .text = fmt::format("{} in {} will be imputed from the training rows",
                                            counted(total, "missing feature cell"), some_names(names))});
}

}  // namespace mdcbench
