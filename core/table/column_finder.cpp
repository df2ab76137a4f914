#include "core/table/column_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/support/unicode.hpp"
#include "core/table/same_values.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

std::string likeness(const std::string& name) {
    const auto number = plain_number(with_plain_characters(name));
    return number && std::abs(*number) < 1e15 ? exact_number(*number) : loose_key(name);
}

/// The columns, from 0, that "4" or "4-9" stands for; none if it is no such thing or out of range.
std::vector<std::size_t> numbered_columns(std::string_view text, std::size_t count) {
    const double first = plain_number(take_digits(text)).value_or(0);
    const double last = take_symbol(text, "-") ? plain_number(take_digits(text)).value_or(0) : first;
    std::vector<std::size_t> columns;
    if (!text.empty() || first < 1 || last < first || last > static_cast<double>(count)) return columns;
    for (auto j = static_cast<std::size_t>(first); j <= static_cast<std::size_t>(last); ++j)
        columns.push_back(j - 1);
    return columns;
}

}  // namespace

NameIndex::NameIndex(std::vector<std::string> names) : names_(std::move(names)) {
    for (std::size_t i = 0; i < names_.size(); ++i) {
        exact_.emplace(names_[i], i);
        const auto [entry, added] = loose_.try_emplace(likeness(names_[i]), i);
        if (!added) entry->second.reset();
    }
}

std::optional<std::size_t> NameIndex::find(const std::string& name) const {
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    const auto found = loose_.find(likeness(name));
    return found != loose_.end() ? found->second : std::nullopt;
}

void NameIndex::respell(std::vector<std::string>& texts) const {
    const auto means = [](const std::string& text, bool value) {
        return truth_value(text).value_or(!value) == value;
    };
    const std::size_t on = names_.size() == 2 && means(names_[0], true) ? 0 : 1;
    const bool off_and_on = names_.size() == 2 && means(names_[on], true) && means(names_[1 - on], false);
    for (std::string& text : texts) {
        if (const auto found = find(text)) {
            text = names_[*found];
        } else if (off_and_on && truth_value(text)) {
            text = names_[means(text, true) ? on : 1 - on];
        }
    }
}

ColumnFinder::ColumnFinder(std::vector<std::string> names, std::string file, Warnings assumptions)
    : index_(std::move(names)), file_(std::move(file)), assumptions_(std::move(assumptions)) {}

std::size_t ColumnFinder::named(const std::string& name, const std::string& purpose) const {
    if (const auto found = index_.find(name)) return *found;
    InputError::Details error{
        .file = file_,
        .cause = fmt::format("there is no column {}, which {}", in_quotes(name), purpose),
        .cure = did_you_mean(name, index_.names(), "the columns are " + some_names(index_.names()))};
    for (Warning assumption : assumptions_) {
        std::ranges::move(std::exchange(assumption.options, {}), std::back_inserter(error.options));
        error.cure += ". Also, " + worded(assumption);
    }
    if (assumptions_.empty()) {
        error.cure += "; if these are not the column names, say how the file is written";
        error.options = {{"header_line"}, {"delimiter"}, {"encoding"}};
    }
    throw InputError(std::move(error));
}

std::vector<std::size_t> ColumnFinder::listed(std::span<const std::string> items,
                                              const std::string& option) const {
    std::vector<std::size_t> columns;
    for (const std::string& item : items) {
        std::vector<std::size_t> found;
        if (!index_.find(item)) found = numbered_columns(item, index_.names().size());
        if (found.empty()) found = {named(item, "is listed under '" + option + "'")};
        extend(columns, found);
    }
    return columns;
}

}  // namespace mdcbench
