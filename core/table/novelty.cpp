#include "core/table/novelty.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/support/phrases.hpp"
#include "core/table/dates.hpp"

namespace mdcbench {
namespace {

/// How far past one end of the training range a number may lie and still be ordinary: the range's width, or
/// up to twenty widths on the side of a long tail, which the next sample is likely to pass.
double ordinary_excess(double from_mean_to_end, double from_mean_to_other_end) {
    constexpr double longest_tail = 20;
    const double tail = from_mean_to_end / std::max(from_mean_to_other_end, from_mean_to_end / longest_tail);
    return (from_mean_to_end + from_mean_to_other_end) * std::max(1.0, tail);
}

std::string shown_value(double value, ColumnKind kind) {
    constexpr double most_days = 2'900'000;  // the year 9999
    if (kind != ColumnKind::date || std::abs(value) > most_days) return fmt::format("{:.10g}", value);
    return date_text(value);
}

}  // namespace

NoveltyCheck::NoveltyCheck(const Encoding& encoding)
    : encoding_(&encoding), tallies_(encoding.features().size()) {}

void NoveltyCheck::count_numbers(const FeatureCode& code, const Column& column, const RowSelection& rows,
                                 Tally& tally) {
    const double below = ordinary_excess(code.mean - code.least, code.most - code.mean);
    const double above = ordinary_excess(code.most - code.mean, code.mean - code.least);
    const auto visit = [&](std::size_t, double value) {
        tally.missing += is_missing(value) ? 1U : 0U;
        // A column that never varied in training has no say in a prediction.
        const double excess = std::max(value - code.most, code.least - value);
        if (is_missing(value) || excess <= 0 || code.least == code.most) return;
        ++tally.outside;
        if (excess > (value > code.most ? above : below)) ++tally.far;
        if (excess <= tally.excess) return;
        tally.excess = excess;
        tally.example = shown_value(value, code.kind);
    };
    if (code.least <= 0 && code.most >= 0) {
        rows.for_each_stored(column, visit);
    } else {
        rows.for_each(column, visit);
    }
}

void NoveltyCheck::count_categories(const FeatureCode& code, const Column& column, const RowSelection& rows,
                                    Tally& tally) {
    const std::unordered_set<std::string_view> known(code.categories.begin(), code.categories.end());
    std::vector<bool> unseen;
    unseen.reserve(column.categories.size());
    for (const std::string& name : column.categories) unseen.push_back(!known.contains(name));
    rows.for_each(column, [&](std::size_t, double value) {
        if (is_missing(value)) {
            ++tally.missing;
        } else if (unseen[static_cast<std::size_t>(value)] && tally.outside++ == 0) {
            tally.example = column.text(value);
        }
    });
}

void NoveltyCheck::add(const Table& table, std::span<const std::size_t> rows) {
    const RowSelection selection(table, rows);
    for (std::size_t f = 0; f < tallies_.size(); ++f) {
        const FeatureCode& code = encoding_->features()[f];
        (code.kind == ColumnKind::nominal ? count_categories : count_numbers)(code, table.columns[f],
                                                                              selection, tallies_[f]);
    }
    rows_ += rows.size();
}

std::string NoveltyCheck::finding(const FeatureCode& code, const Tally& tally) const {
    // Fewer rows than this may all lie beyond the range, or lack a cell that some training rows lack, by
    // chance.
    constexpr std::size_t telling_rows = 10;
    const std::string column = "column " + in_quotes(code.name);
    if (tally.missing == rows_ && rows_ > 0 && (!code.marks_missing || rows_ >= telling_rows))
        return fmt::format("{} is empty in every row, so the answers lack what it would tell", column);
    if (tally.outside == 0) return {};
    if (code.kind == ColumnKind::nominal) {
        return fmt::format("{} has a category that training did not, such as {}, in {}; it counts as {}",
                           column, in_quotes(tally.example), counted(tally.outside, "row"),
                           code.width() == 1 ? in_quotes(code.categories.front()) : "none of the known ones");
    }
    const bool shifted = rows_ >= telling_rows && 2 * tally.outside > rows_ - tally.missing;
    if (!shifted && tally.far == 0) return {};
    return fmt::format(
        "{} is {}outside its training range of {} to {} in {} of {}, as far as {}; {}", column,
        shifted ? "" : "far ", shown_value(code.least, code.kind), shown_value(code.most, code.kind),
        shifted ? tally.outside : tally.far, counted(rows_, "row"), tally.example,
        shifted ? "check its unit, and train without it (--ignore) if it is a serial number or a time"
                : "check its unit, and name a code for a missing value with --missing");
}

std::vector<std::string> NoveltyCheck::warnings() const {
    constexpr std::size_t most_in_full = 10;
    std::vector<std::string> messages;
    std::vector<std::string> others;
    std::size_t missing = 0;
    for (std::size_t f = 0; f < tallies_.size(); ++f) {
        missing += tallies_[f].missing;
        std::string message = finding(encoding_->features()[f], tallies_[f]);
        if (message.empty()) continue;
        if (messages.size() < most_in_full) {
            messages.push_back(std::move(message));
        } else {
            others.push_back(encoding_->features()[f].name);
        }
    }
    if (!others.empty()) messages.push_back("also unlike the training rows: " + some_names(others));
    if (missing > 0)
        messages.push_back(counted(missing, "missing feature cell") +
                           " had to be imputed from the training rows");
    return messages;
}

}  // namespace mdcbench
