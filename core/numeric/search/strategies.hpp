#pragma once

#include "core/numeric/neighbours.hpp"
#include "core/numeric/search/candidates.hpp"

// Two ways to find a query's candidates. Both give the exact lists.

namespace mdcbench {

/// Takes single-precision products between blocks of nearby rows, nearest blocks first, and skips
/// every block whose bounding box is too far. O(n m d) at worst, in O((n + m) d) memory.
[[nodiscard]] NeighbourLists search_by_leaves(const Search& search);

/// For very sparse rows: takes products only over the columns that two rows share.
[[nodiscard]] NeighbourLists search_by_columns(const Search& search);

}  // namespace mdcbench
