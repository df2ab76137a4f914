#pragma once

#include <optional>

#include "mdcbench/matrix.hpp"

// The null distribution of Friedman's statistic: each data set deals its ranks to the methods at random.

namespace mdcbench {

/// The chance that the methods' rank sums spread at least as far as in `ranks`, N data sets x k midranks.
/// Nothing if counting all deals would take too long.
[[nodiscard]] std::optional<double> exact_rank_spread_tail(const Matrix<double>& ranks);

/// The same from random deals with a fixed seed. The observed deal counts as one of them, so it is never 0.
[[nodiscard]] double sampled_rank_spread_tail(const Matrix<double>& ranks);

}  // namespace mdcbench
