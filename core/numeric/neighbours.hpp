#pragma once

#include <cstddef>
#include <cstdint>

#include "mdcbench/features.hpp"
#include "mdcbench/matrix.hpp"

// Exact nearest neighbours by Euclidean distance. Squared distances are compared after rounding to
// 11 decimals, and equal ones go to the lower row number.

namespace mdcbench {

/// Row i lists the row numbers of query i's neighbours, nearest first.
using NeighbourLists = Matrix<std::uint32_t>;

/// For each row of `queries`, its min(k, m) nearest among the m rows of `reference`.
[[nodiscard]] NeighbourLists nearest_rows(const Features& reference, const Features& queries, std::size_t k);

/// For each of the m rows of `x`, its min(k, m - 1) nearest other rows; duplicates of it count.
[[nodiscard]] NeighbourLists nearest_other_rows(const Features& x, std::size_t k);

}  // namespace mdcbench
