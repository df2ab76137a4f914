#pragma once

#include <cstddef>

#include "core/numeric/random.hpp"
#include "mdcbench/features.hpp"

namespace mdcbench {

/// `count` centres for the rows of x, which must have at least as many. Lloyd's algorithm starts from random
/// rows, and ends when no row changes its centre, or after 100 rounds. A centre without a row stays put.
[[nodiscard]] Matrix<double> k_means(const Features& x, std::size_t count, Random& random);

}  // namespace mdcbench
