#include "core/table/splitter.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/support/lists.hpp"
#include "core/table/targets.hpp"
#include "core/table/weights.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// Which of `periods` equally full spans each time lies in, from 0. Equal times share a span, so some may be
/// empty.
std::vector<std::size_t> periods_of(const std::vector<double>& times, std::size_t periods) {
    std::vector<double> sorted = times;
    std::ranges::sort(sorted);
    return mapped(times, [&](double time) {
        // Rows of one time go where the middle one of them does.
        const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), time);
        const auto middle = static_cast<std::size_t>(first - sorted.begin() + (last - first) / 2);
        return middle * periods / sorted.size();
    });
}

/// Takes the cases that `split` tests out of its training rows.
void drop_tested_cases(const std::vector<std::size_t>& cases, Split& split) {
    if (cases.empty()) return;
    std::set<std::size_t> tested;
    for (const std::size_t i : split.test) tested.insert(cases[i]);
    std::erase_if(split.train, [&](std::size_t i) { return tested.contains(cases[i]); });
}

/// A few copies leave the folds as they would be without them, and only take rows out of training.
std::vector<Split> without_tested_copies(const Targets& y, std::vector<Split> splits) {
    for (Split& split : splits) drop_tested_cases(y.metadata().copies, split);
    return splits;
}

std::vector<Split> forward_splits(const Targets& y, std::size_t folds) {
    const std::vector<std::size_t> periods = periods_of(y.times(), folds + 1);
    const std::vector<std::size_t> cases = cases_of(y);
    std::vector<Split> splits;
    for (const std::size_t period : std::set(periods.begin(), periods.end())) {
        Split split;
        for (std::size_t i = 0; i < y.rows(); ++i) {
            if (periods[i] <= period) (periods[i] < period ? split.train : split.test).push_back(i);
        }
        drop_tested_cases(cases, split);
        if (!split.train.empty()) splits.push_back(std::move(split));
    }
    return splits;
}

/// The rows in lists that a hold-out split keeps whole, in the order in which it takes them for testing.
RowLists testing_order(const Targets& y, bool stratified, std::uint64_t seed) {
    if (!y.times().empty()) {
        std::map<double, std::vector<std::size_t>, std::greater<>> by_time;
        for (std::size_t i = 0; i < y.rows(); ++i) by_time[y.times()[i]].push_back(i);
        return mapped(by_time, [](const auto& entry) { return entry.second; });
    }
    const std::vector<std::size_t> cases = cases_of(y);
    RowLists lists = rows_by_group(cases.empty() ? all_rows(y.rows()) : cases);
    Random random(seed);
    random.shuffle<std::vector<std::size_t>>(lists);
    if (!stratified) return lists;
    // The lists of each combination of classes are spread evenly over the order.
    std::map<std::vector<ClassId>, RowLists> strata;
    for (const std::vector<std::size_t>& rows : lists) {
        const std::span<const ClassId> classes = y.classes().row(rows.front());
        strata[std::vector(classes.begin(), classes.end())].push_back(rows);
    }
    std::multimap<double, std::vector<std::size_t>> spread;
    for (const auto& [classes, members] : strata) {
        double place = random.uniform();
        for (const std::vector<std::size_t>& rows : members)
            spread.emplace(place++ / static_cast<double>(members.size()), rows);
    }
    return mapped(spread, [](const auto& entry) { return entry.second; });
}

}  // namespace

std::vector<Split> holdout_splits(const Targets& y, double test_share, const FoldOptions& options) {
    const double wanted = test_share * static_cast<double>(y.rows());
    std::vector<Split> splits(y.times().empty() ? options.repeats : 1);
    for (std::size_t repeat = 0; repeat < splits.size(); ++repeat) {
        auto& [train, test] = splits[repeat];
        for (const auto& rows : testing_order(y, options.stratified, derive_seed(options.seed, repeat))) {
            const bool comes_nearer = static_cast<double>(2 * test.size() + rows.size()) <= 2 * wanted;
            extend(test.empty() || (train.empty() && comes_nearer) ? test : train, rows);
        }
        std::ranges::sort(train);
        std::ranges::sort(test);
        drop_tested_cases(cases_of(y), splits[repeat]);
        if (train.empty())
            throw InputError(
                {.key = "test_share", .cause = "leaves no row to train on", .cure = "give a smaller share"});
    }
    return splits;
}

std::vector<std::size_t> sampled_rows(std::vector<std::size_t> rows, std::size_t count, Random& random) {
    random.shuffle<std::size_t>(rows);
    rows.resize(std::min(count, rows.size()));
    std::ranges::sort(rows);
    return rows;
}

std::vector<Split> outer_splits(const Targets& y, const FoldOptions& options) {
    if (rows_are_independent(y)) return without_tested_copies(y, make_folds(y, options));
    if (y.times().empty()) return make_folds(y, options, cases_of(y));
    std::vector<Split> splits = forward_splits(y, options.folds);
    if (splits.empty()) {
        throw InputError(
            {.key = "time",
             .cause = y.groups().empty()
                          ? "nearly all rows have one time, so none follow the others"
                          : "every group of the past goes on later, so nothing is left to train on",
             .cure = y.groups().empty() ? "name another column" : "give either the time or the group"});
    }
    return splits;
}

std::optional<Split> latest_split(const Targets& y) {
    const std::vector<Split> splits = forward_splits(y, 3);
    return splits.empty() ? std::nullopt : std::optional(splits.back());
}

std::vector<std::size_t> cases_of(const Targets& y) {
    const std::vector<std::size_t>& copies = y.metadata().copies;
    if (copies.empty() || y.groups().empty()) return copies.empty() ? y.groups() : copies;
    // A copy in another group joins the two groups, by union-find.
    std::vector<std::size_t> parents = all_rows(y.rows());
    const auto root_of = [&](std::size_t i) {
        while (parents[i] != i) i = parents[i] = parents[parents[i]];
        return i;
    };
    for (const RowLists& lists : {rows_by_group(y.groups()), rows_by_group(copies)}) {
        for (const std::vector<std::size_t>& rows : lists) {
            for (const std::size_t i : rows) parents[root_of(i)] = root_of(rows.front());
        }
    }
    for (std::size_t i = 0; i < parents.size(); ++i) parents[i] = root_of(i);
    return parents;
}

std::vector<Split> inner_splits(const Targets& y, FoldOptions options) {
    const std::vector<std::size_t> groups = held_out_together(y, options.folds);
    const std::size_t units = groups.empty() ? y.rows() : std::set(groups.begin(), groups.end()).size();
    options.folds = std::min(options.folds, units);
    if (options.folds < 2) return {};
    return without_tested_copies(y, make_folds(y, options, groups));
}

std::vector<Split> out_of_fold_splits(const Targets& y, std::uint64_t seed, std::size_t parts) {
    if (y.rows() < 2) return {};
    if (!rows_are_independent(y)) {
        std::vector<Split> by_group = inner_splits(
            y, {.folds = parts, .seed = seed, .stratified = y.times().empty() || !y.groups().empty()});
        if (!by_group.empty()) return by_group;
    }
    std::vector<Split> splits(std::min(parts, y.rows()));
    const std::vector<std::size_t> place = Random(seed).permutation(y.rows());
    for (std::size_t part = 0; part < splits.size(); ++part) {
        for (std::size_t i = 0; i < y.rows(); ++i) {
            (place[i] % parts == part ? splits[part].test : splits[part].train).push_back(i);
        }
    }
    return without_tested_copies(y, std::move(splits));
}

bool rows_are_independent(const Targets& y) {
    const std::vector<std::size_t>& copies = y.metadata().copies;
    const std::size_t repeats = copies.size() - std::set(copies.begin(), copies.end()).size();
    return y.groups().empty() && y.times().empty() && 100 * repeats <= y.rows();
}

std::vector<std::size_t> held_out_together(const Targets& y, std::size_t periods) {
    if (rows_are_independent(y)) return {};
    if (!y.groups().empty() || y.times().empty()) return cases_of(y);
    std::vector<std::size_t> numbers = periods_of(y.times(), periods);
    for (const std::vector<std::size_t>& copies : rows_by_group(y.metadata().copies)) {
        for (const std::size_t i : copies) numbers[i] = numbers[copies.front()];
    }
    return numbers;
}

RowLists units_to_hold_out(const Targets& y) {
    constexpr std::size_t periods = 12;
    RowLists units = rows_by_group(held_out_together(y, periods));
    return units.size() > 1 ? units : RowLists();
}

std::vector<bool> in_scarce_groups(const Targets& y, std::size_t j, std::size_t enough) {
    const std::vector<std::size_t>& groups = y.groups();
    std::vector<bool> scarce(y.rows());
    if (groups.empty()) return scarce;
    const std::vector<std::size_t> rows = rows_with_class(y, j);
    std::vector<std::set<std::size_t>> groups_with(y.class_counts()[j]);
    for (const std::size_t i : rows) groups_with[y(i, j)].insert(groups[i]);
    for (const std::size_t i : rows) scarce[i] = groups_with[y(i, j)].size() < enough;
    return scarce;
}

std::vector<double> evidence_of_rows(const Targets& y, std::size_t j) {
    constexpr double most_of_a_group = 10;
    std::vector<std::size_t> rows = rows_with_class(y, j);
    const std::vector<bool> lone = in_scarce_groups(y, j, 2);
    if (std::ranges::count(lone, true) < std::ssize(rows))
        std::erase_if(rows, [&](std::size_t i) { return lone[i]; });
    std::vector<double> evidence(y.rows());
    const double mean_weight = total_weight(y) / static_cast<double>(y.rows());
    for (const std::size_t i : rows) evidence[i] = y.weight(i) / mean_weight;
    for (const std::vector<std::size_t>& group : rows_by_group(y.groups())) {
        for (const std::size_t i : group)
            evidence[i] *= std::min(1.0, most_of_a_group / static_cast<double>(group.size()));
    }
    for (const std::vector<std::size_t>& copies : rows_by_group(y.metadata().copies)) {
        for (const std::size_t i : copies) evidence[i] /= static_cast<double>(copies.size());
    }
    return evidence;
}

}  // namespace mdcbench
