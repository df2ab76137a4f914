#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/numeric/random.hpp"
#include "core/table/folds.hpp"

// The splitter: every division of rows into a training part and a test part is made here. No other code
// decides what the rows' groups, times and copies mean for a split.

namespace mdcbench {

/// The folds on which a suite scores its methods. No fold trains on a group, or on a copy of a row, that it
/// tests. Rows with times are cut into folds + 1 equally full periods, and each but the first is tested after
/// training on the earlier ones; few distinct times give fewer folds. Throws InputError if the folds cannot
/// be made.
[[nodiscard]] std::vector<Split> outer_splits(const Targets& y, const FoldOptions& options);

/// One split for each repeat, which tests as nearly `test_share` of the rows as their groups, times and
/// strata allow: with times the latest, and else random ones. Throws InputError if that leaves nothing to
/// train on.
[[nodiscard]] std::vector<Split> holdout_splits(const Targets& y, double test_share,
                                                const FoldOptions& options);

/// `count` of the rows, in rising order. With the same random numbers, a smaller sample is part of a larger.
[[nodiscard]] std::vector<std::size_t> sampled_rows(std::vector<std::size_t> rows, std::size_t count,
                                                    Random& random);

/// Folds within the training rows, for tuning: as many of the wanted ones as the rows, groups or times
/// allow, and none if that is fewer than two.
[[nodiscard]] std::vector<Split> inner_splits(const Targets& y, FoldOptions options);

inline constexpr std::size_t out_of_fold_parts = 3;

/// Folds for out-of-fold predictions, which test every row once. Groups or periods stay whole, unless there
/// are under two of them. One row gives no split.
[[nodiscard]] std::vector<Split> out_of_fold_splits(const Targets& y, std::uint64_t seed,
                                                    std::size_t parts = out_of_fold_parts);

/// For rows with times: the latest quarter, and the earlier rows to train on. Nothing if there is no such
/// split.
[[nodiscard]] std::optional<Split> latest_split(const Targets& y);

/// A number for each row, equal for rows that are one case: those of a group, and the copies of a row. Empty
/// if each row is a case of its own.
[[nodiscard]] std::vector<std::size_t> cases_of(const Targets& y);

/// Whether any row may be held out without the others, as out-of-bag predictions assume. Copies do not count
/// if they are under a hundredth of the rows, which is also the most by which they can raise an accuracy.
[[nodiscard]] bool rows_are_independent(const Targets& y);

/// A number for each row, equal for rows that must be held out together: its case, or without groups which of
/// `periods` equally full periods it lies in. Empty if the rows are independent.
[[nodiscard]] std::vector<std::size_t> held_out_together(const Targets& y, std::size_t periods);

using RowLists = std::vector<std::vector<std::size_t>>;

/// The sorted rows of each group, or of each of a dozen periods, for a fit that holds out one at a time.
/// Empty if there are under two, so that single rows must do.
[[nodiscard]] RowLists units_to_hold_out(const Targets& y);

/// For each row, whether fewer than `enough` groups have its class in dimension j. Holding out such a group
/// takes away much of the class, and says little of how it will do on a new group.
[[nodiscard]] std::vector<bool> in_scarce_groups(const Targets& y, std::size_t j, std::size_t enough);

/// How much each row's out-of-fold prediction should count in a choice for dimension j. It is 0 in a blank
/// cell, and in a group that alone has its class, unless all are such. A large group is hardly more evidence
/// than a small one, so its rows share a weight of ten, and the copies of a row share a weight of one. Any
/// other row has 1. All that is multiplied by the row's weight, in proportion to the mean weight.
[[nodiscard]] std::vector<double> evidence_of_rows(const Targets& y, std::size_t j);

}  // namespace mdcbench
