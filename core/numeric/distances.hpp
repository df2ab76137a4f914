#pragma once

#include <vector>

#include "mdcbench/features.hpp"

// All pairs of the n rows of `a` and the m rows of `b`. Those of `b` are made dense, so m should be small. A
// row of the result depends on that row of `a` alone.

namespace mdcbench {

[[nodiscard]] std::vector<double> squared_norms(const Features& x);

/// n x m inner products.
[[nodiscard]] Matrix<double> row_products(const Features& a, const Features& b);

/// n x m squared Euclidean distances, from the products. What is lost in their round-off counts as 0.
[[nodiscard]] Matrix<double> squared_distances(const Features& a, const Features& b);

}  // namespace mdcbench
