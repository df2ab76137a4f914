#pragma once

#include <span>
#include <vector>

#include "mdcbench/matrix.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

/// Turns a linear model's values for the classes of one dimension into log-odds: slope * values + offsets.
/// The offsets are a multiple of the log of the class shares.
struct Link {
    double slope;
    std::vector<double> offsets;

    /// Minimises the log loss of out-of-fold `values`, n x K, with each row weighed by its `evidence`. The
    /// class shares count the rows by their weights, if there are any. The search starts from
    /// `usual_slope`, and is drawn towards it a little.
    [[nodiscard]] static Link fit(const Matrix<double>& values, std::span<const ClassId> labels,
                                  std::span<const double> evidence, std::span<const double> row_weights,
                                  double usual_slope = 4);

    /// Replaces n x K values by their log-odds.
    void apply(Matrix<double>& values) const;
    /// The same for the K columns from `first` on of a linear model's weights, whose last row is the biases.
    void apply_to_weights(Matrix<float>& weights, std::size_t first) const;
};

}  // namespace mdcbench
