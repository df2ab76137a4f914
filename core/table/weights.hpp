#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mdcbench/features.hpp"
#include "mdcbench/targets.hpp"

// Row weights. A whole weight stands for that many copies of its row.

namespace mdcbench {

/// The sum of Targets::weight over all rows, or over the listed ones.
[[nodiscard]] double total_weight(const Targets& y);
[[nodiscard]] double total_weight(const Targets& y, std::span<const std::size_t> rows);

/// The weights, scaled down if their sum is above `most`. Empty if the rows have none.
[[nodiscard]] std::vector<double> weights_up_to(const Targets& y, double most);

/// The weights, scaled down to a mean of 10 at most, for a learner that chooses among a few fixed penalties.
/// Under far greater weights, all of those would be too small.
[[nodiscard]] std::vector<double> tempered_weights(const Targets& y);

/// `y` with the weights that a method is given; `y` itself if those are its own. Weights that are not all
/// whole, and whose mean is below 0.1 or above 10, are shares or survey weights, which would switch a penalty
/// off or let it rule: they are scaled to a mean of 1. A weight that is lost in round-off beside the mean
/// becomes 0, and weights that are all 1 are dropped. Throws InputError if all are 0.
[[nodiscard]] Targets with_training_weights(const Targets& y);

/// The sorted rows whose weight is above 0.
[[nodiscard]] std::vector<std::size_t> rows_with_weight(const Targets& y);

/// The sorted rows, each as often as its weight says, for code that counts rows. Weights that are not whole,
/// or that would give very many rows, are met to within a twentieth of their mean.
[[nodiscard]] std::vector<std::size_t> rows_by_weight(const Targets& y);

/// The rows of a table of counts, each cut into pieces that share its weight.
struct SpreadCounts {
    Features x;
    Targets y;
    std::vector<std::size_t> first_pieces;  ///< of each row of the table
};

/// In a table of counts, rows with the same features give how often each class was seen. Holding out one of
/// them whole would leave only the other classes to learn from, and every choice by cross-validation would go
/// wrong. So such a table is spread into its copies, or into 20,000 pieces if there are more, which then
/// fall on both sides of a split. Nothing for any other table, or one that is nearly that long already.
[[nodiscard]] std::optional<SpreadCounts> spread_counts(const Features& x, const Targets& y);

}  // namespace mdcbench
