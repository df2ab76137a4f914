#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "baselines/parts/joint_classes.hpp"
#include "core/numeric/random.hpp"

// Ensemble of super-class classifiers (Read, Bielza and Larranaga, 2014): each member merges the
// dimensions whose mistakes go together, and runs a chain over the resulting sets.

namespace mdcbench {

/// mistakes: v x q, 1 where a prediction was wrong. Gives q x q: for each pair of dimensions, the
/// chi-squared statistic of the rows with 0, 1 and 2 mistakes against independent mistakes, less the
/// critical value. There is none if some dimension is always right or always wrong.
[[nodiscard]] std::optional<Matrix<double>> mistake_dependence(const Matrix<std::uint8_t>& mistakes,
                                                               double critical_value,
                                                               std::span<const double> row_weights = {});

/// Moves one dimension at a time so as to raise the dependence within sets and lower it between
/// them, accepting a loss less readily at each step. Gives the last partition, not the best.
[[nodiscard]] std::vector<DimensionSet> anneal(std::vector<DimensionSet> sets,
                                               const Matrix<double>& dependence, std::size_t steps,
                                               Random& random);

}  // namespace mdcbench
