#include "core/io/classes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/support/unicode.hpp"
#include "core/table/same_values.hpp"
#include "core/table/screening.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

bool means_on(const std::string& name) {
    constexpr auto words = std::to_array<std::string_view>({"positive", "pos", "present", "+"});
    return truth_value(name) == true || is_among(loose_key(name), words);
}

/// F is left out, as it more often stands beside M than beside T.
bool means_off(const std::string& name) {
    constexpr auto words =
        std::to_array<std::string_view>({"0", "false", "no", "off", "negative", "neg", "absent", "none", "-",
                                         not_ticked, "nein", "non", "nee", "nej", "nei", "nao", "nie"});
    return is_among(loose_key(name), words);
}

/// Of two classes, the one that their names show to be "on". Of two numbers it is the last, unless that is 0
/// or less and the first is 1.
std::optional<ClassId> named_positive(const std::vector<std::string>& classes) {
    const std::optional<double> second = plain_number(classes[1]);
    if (means_on(classes[0]) && !means_on(classes[1]) && second.value_or(0) <= 0) return 0;
    if (means_on(classes[1]) || means_off(classes[0]) || (second && plain_number(classes[0]))) return 1;
    return means_off(classes[1]) ? std::optional<ClassId>(0) : std::nullopt;
}

/// Of two classes, the named_positive, or else one that has under two fifths of `cells`; else the last class.
/// Closer counts do not decide, since they would turn round from one sample to the next.
ClassId default_positive(const std::vector<std::string>& classes, std::span<const double> cells = {}) {
    if (classes.size() != 2) return static_cast<ClassId>(classes.size() - 1);
    if (const auto named = named_positive(classes)) return *named;
    return 3 * std::ranges::count(cells, 0.0) < 2 * std::ranges::count(cells, 1.0) ? 0 : 1;
}

/// Whether NA is a code like most of the other `names`, as among EU and APAC.
bool na_is_a_code(const std::string& na, const std::vector<std::string>& names) {
    constexpr auto regions = std::to_array<std::string_view>({"EMEA", "APAC", "LATAM", "ASIA"});
    constexpr auto words = std::to_array<std::string_view>({"no", "ok", "on", "up"});
    const char first = na == "NA" ? 'A' : 'a';
    const auto is_code = [&](const std::string& name) {
        const auto is_letter = [&](char letter) { return letter >= first && letter < first + 26; };
        return is_among(name, regions) || (name.size() == 2 && std::ranges::all_of(name, is_letter) &&
                                           !is_among(lower_case(name), words));
    };
    return na.size() == 2 && 2 * (std::ranges::count_if(names, is_code) - 1) > std::ssize(names) - 1;
}

template <typename Test>
void clear_categories(Column& column, std::size_t rows, const Test& is_mark) {
    std::vector<double> kept;
    kept.reserve(column.categories.size());
    for (const std::string& name : column.categories)
        kept.push_back(is_mark(name) ? missing_value : static_cast<double>(kept.size()));
    if (std::ranges::any_of(kept, is_missing)) recode(column, rows, kept);
}

/// The parts of a class between `separator`s, without the brackets and quotes of a printed list.
std::set<std::string> listed_parts(std::string_view name, char separator) {
    std::set<std::string> parts;
    while (!name.empty()) {
        std::string part = loose_key(take_until(name, separator));
        std::erase_if(part, [](char letter) {
            return std::string_view("[]'\"").find(letter) != std::string_view::npos;
        });
        if (!part.empty()) parts.insert(std::move(part));
    }
    return parts;
}

/// A class that lists several labels, if the classes are such lists: most of those with a `separator` are
/// made of parts that other classes have too, and the lists differ in length.
std::optional<std::string> list_of_labels(const std::vector<std::string>& classes, char separator) {
    std::vector<std::set<std::string>> lists;
    std::map<std::string, std::size_t> uses;
    for (const std::string& name : classes) {
        for (const std::string& part : lists.emplace_back(listed_parts(name, separator))) ++uses[part];
    }
    std::set<std::size_t> lengths;
    std::optional<std::string> example;
    std::ptrdiff_t lead = 0;
    for (std::size_t c = 0; c < classes.size(); ++c) {
        const bool recurs =
            std::ranges::all_of(lists[c], [&](const std::string& part) { return uses[part] > 1; });
        if (recurs && !lists[c].empty()) lengths.insert(lists[c].size());
        if (lists[c].size() < 2) continue;
        lead += recurs ? 1 : -1;
        if (recurs && !example) example = classes[c];
    }
    return lead > 0 && lengths.size() > 1 ? example : std::nullopt;
}

void refuse_lists(const Column& target) {
    if (target.declared || std::ranges::all_of(target.categories, is_written_number)) return;
    for (const char separator : {';', '|', ','}) {
        const std::optional<std::string> example = list_of_labels(target.categories, separator);
        if (!example) continue;
        throw InputError({.cause = fmt::format("target {} lists several labels in a cell, such as {}",
                                               in_quotes(target.name), in_quotes(*example)),
                          .cure =
                              "give each label a column of 0 and 1, or list the target as nominal to make "
                              "each combination a class",
                          .options = {{"nominal"}}});
    }
}

/// A label that is never on shows one class, which must not count as positive. If all other labels have
/// the same two classes, it gets both.
void complete_labels(Table& targets) {
    const auto pair = std::ranges::find_if(
        targets.columns, [](const Column& column) { return column.categories.size() == 2; });
    if (pair == targets.columns.end()) return;
    const std::vector<std::string> both = pair->categories;
    const auto fits = [&](const Column& column) {
        return column.categories == both ||
               (column.categories.size() == 1 && is_among(column.categories[0], both));
    };
    if (!means_on(both[default_positive(both)]) || !std::ranges::all_of(targets.columns, fits)) return;
    for (Column& column : targets.columns) {
        if (column.categories.size() == 2) continue;
        const double place = column.categories[0] == both[0] ? 0 : 1;
        recode(column, targets.rows, {&place, 1});
        column.categories = both;
    }
}

void check_classes(const Column& target, std::size_t rows, Warnings& warnings) {
    const std::size_t classes = target.categories.size();
    if (target.missing_cells() == rows) {
        throw InputError({.cause = "target " + in_quotes(target.name) + " is missing in every row",
                          .cure = "fill in some of its classes, or leave it out of the targets"});
    }
    refuse_lists(target);
    if (classes > max_classes) {
        throw InputError({.cause = fmt::format("target {} has {} classes, beyond the limit of {}",
                                               in_quotes(target.name), classes, max_classes),
                          .cure = "a target must be a category: cut a measurement into ranges first"});
    }
    if (!target.declared && classes >= 10 && 2 * classes > rows) {
        warnings.push_back(
            {.kind = "many_classes",
             .column = target.name,
             .text = fmt::format("target {} has {} classes in {}, like a measurement or an identifier",
                                 in_quotes(target.name), classes, counted(rows, "row"))});
    }
    screen_spelling(target, warnings);
    screen_missing_marks(target, warnings);
}

void choose_positive(const LabelledTable& data, const PositiveClass& choice, std::vector<ClassId>& positive) {
    std::vector<std::size_t> dimensions = all_rows(positive.size());
    if (!choice.target.empty()) {
        const auto found = NameIndex(data.target_names).find(choice.target);
        if (!found) {
            throw InputError({.key = "positive",
                              .cause = in_quotes(choice.target) + " is not a target",
                              .cure = "the targets are " + some_names(data.target_names)});
        }
        dimensions = {*found};
    }
    bool used = false;
    for (const std::size_t j : dimensions) {
        const auto found = NameIndex(data.class_names[j]).find(choice.name);
        if (found) positive[j] = static_cast<ClassId>(*found);
        used = used || found;
    }
    if (used || dimensions.empty()) return;
    throw InputError({.key = "positive",
                      .cause = "there is no class " + in_quotes(choice.name),
                      .cure = in_quotes(data.target_names[dimensions[0]]) + " has " +
                              some_names(data.class_names[dimensions[0]])});
}

}  // namespace

void clear_missing_marks(Column& column, std::size_t rows) {
    const std::vector<std::string>& names = column.categories;
    if (column.declared || std::ranges::all_of(names, marks_missing_number)) return;
    const bool numbers = std::ranges::all_of(
        names, [](const std::string& name) { return marks_missing_number(name) || is_written_number(name); });
    clear_categories(column, rows, [&](const std::string& name) {
        return numbers ? marks_missing_number(name)
                       : marks_missing_text(name) && !(lower_case(name) == "na" && na_is_a_code(name, names));
    });
}

void spell_as_trained(Column& column, std::size_t rows, const NameIndex& trained) {
    trained.respell(column.categories);
    clear_categories(column, rows, [&](const std::string& name) {
        return marks_missing_text(name) && !trained.find(name);
    });
}

void fill_unticked(std::span<Column> targets, std::size_t rows) {
    std::set<std::string> ordinary_classes;
    std::vector<bool> labelled(rows);  // whether a target of several classes has one in the row
    for (const Column& target : targets) {
        if (target.categories.size() < 2) continue;
        ordinary_classes.insert(target.categories.begin(), target.categories.end());
        const std::vector<double> cells = target.dense_values(rows);
        for (std::size_t i = 0; i < rows; ++i) labelled[i] = labelled[i] || !is_missing(cells[i]);
    }
    // Beside a label that has 0 and 1, a blank among ones is unknown, as it is in a row without targets.
    const auto is_ticked = [&](const Column& target) {
        if (target.declared || target.categories.size() != 1 || means_off(target.categories[0]) ||
            ordinary_classes.contains(target.categories[0]))
            return false;
        const std::vector<double> cells = target.dense_values(rows);
        return std::ranges::any_of(all_rows(rows), [&](std::size_t i) {
            return is_missing(cells[i]) && (labelled[i] || ordinary_classes.empty());
        });
    };
    if (std::ranges::none_of(targets, is_ticked)) return;
    for (Column& target : targets) {
        if (!target.categories.empty() && !is_ticked(target)) continue;
        std::ranges::replace_if(target.values, is_missing, static_cast<double>(target.categories.size()));
        target.categories.emplace_back(not_ticked);
        if (target.categories.size() == 1) target.categories.emplace_back("x");  // nobody ticked it
        sort_categories(target, rows);
        target.declared = true;
    }
}

void set_targets(LabelledTable& data, Table targets, const ReadOptions& options) {
    for (Column& column : targets.columns) {
        tidy_categories(column, targets.rows);
        check_classes(column, targets.rows, data.warnings);
    }
    const std::size_t counted_rows = options.cleans ? targets.rows : 0;
    set_classes(data, std::move(targets), options.positive, counted_rows);
}

void set_classes(LabelledTable& data, Table targets, std::span<const PositiveClass> positive,
                 std::size_t counted_rows) {
    complete_labels(targets);
    require_memory(static_cast<double>(targets.rows * targets.columns.size() * sizeof(ClassId)),
                   "holding the targets");
    Matrix<ClassId> classes(targets.rows, targets.columns.size());
    std::vector<std::size_t> counts;
    std::vector<ClassId> on;
    for (const Column& column : targets.columns) {
        const std::vector<double> values = column.dense_values(targets.rows);
        for (std::size_t i = 0; i < targets.rows; ++i) {
            classes(i, counts.size()) = is_missing(values[i]) ? no_class : static_cast<ClassId>(values[i]);
        }
        counts.push_back(column.categories.size());
        on.push_back(default_positive(column.categories,
                                      std::span(values).first(std::min(counted_rows, values.size()))));
        data.target_names.push_back(column.name);
        data.class_names.push_back(column.categories);
    }
    for (const bool general : {true, false}) {  // a choice for one target wins over one for all
        for (const PositiveClass& choice : positive) {
            if (choice.target.empty() == general) choose_positive(data, choice, on);
        }
    }
    data.y = {std::move(classes), std::move(counts), std::move(on)};
}

}  // namespace mdcbench
