#pragma once

#include <memory>

#include "core/numeric/neighbours.hpp"
#include "core/numeric/search/candidates.hpp"

// Ways to find a query's candidates. These give the exact lists; graph.hpp has one that may not.

namespace mdcbench {

/// What is built once over some reference rows. It serves the searches that have those.
class Finder {
public:
    Finder() = default;
    Finder(const Finder&) = delete;
    Finder& operator=(const Finder&) = delete;
    virtual ~Finder() = default;

    [[nodiscard]] virtual NeighbourLists find(const Search& search) const = 0;
};

/// Takes single-precision products between blocks of nearby rows, nearest blocks first, and skips
/// every block whose bounding box is too far. O(n m d) at worst, in O((n + m) d) memory. Where a search
/// among the rows themselves can skip little, each product serves both of its rows.
[[nodiscard]] std::unique_ptr<const Finder> finder_by_leaves(const Features& reference);

/// For very sparse rows: takes products only over the columns that two rows share.
[[nodiscard]] std::unique_ptr<const Finder> finder_by_columns(const Features& reference);

/// For a few queries: passes over the reference rows once for each, and builds nothing.
[[nodiscard]] NeighbourLists search_by_scan(const Search& search);

}  // namespace mdcbench
