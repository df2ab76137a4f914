#pragma once

#include "core/numeric/neighbours.hpp"
#include "core/numeric/search/candidates.hpp"

// Three ways to find a query's candidates. All give the exact lists.

namespace mdcbench {

/// Takes single-precision products between blocks of nearby rows, nearest blocks first, and skips
/// every block whose bounding box is too far. O(n m d) at worst, in O((n + m) d) memory.
[[nodiscard]] NeighbourLists search_by_leaves(const Search& search);

/// For very sparse rows: takes products only over the columns that two rows share.
[[nodiscard]] NeighbourLists search_by_columns(const Search& search);

/// For a few queries: passes over the reference rows once for each, and builds nothing.
[[nodiscard]] NeighbourLists search_by_scan(const Search& search);

}  // namespace mdcbench
