#pragma once

#include <cstddef>
#include <vector>

#include "mdcbench/features.hpp"

namespace mdcbench {

/// Ties go to the lower row, so of equal rows only the first k + 1 can be among anyone's k nearest.
struct FirstCopies {
    std::vector<std::size_t> rows;  ///< rising: all but the later copies
    /// For every row, its place in `rows`. A later copy has that of the (k + 1)-th, which has the same
    /// neighbours.
    std::vector<std::size_t> places;

    FirstCopies(const Features& x, std::size_t k);
};

}  // namespace mdcbench
