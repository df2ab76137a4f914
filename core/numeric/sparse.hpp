#pragma once

#include <vector>

#include "mdcbench/features.hpp"

namespace mdcbench {

/// The same numbers in sparse storage.
[[nodiscard]] Features to_sparse(const Features& x);

[[nodiscard]] double largest_magnitude(const Features& x);

[[nodiscard]] std::size_t nonzero_count(const Features& x);

/// The number of non-zero entries in each column.
[[nodiscard]] std::vector<std::size_t> column_counts(const Features& x);

/// x', so that row j of the result lists the non-zero entries of column j.
[[nodiscard]] SparseRows sparse_columns(const Features& x);

}  // namespace mdcbench
