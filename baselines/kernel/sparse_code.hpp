#pragma once

#include <span>
#include <vector>

#include "baselines/parts/joint_classes.hpp"
#include "core/numeric/random.hpp"
#include "mdcbench/matrix.hpp"

// SLEM's code. The dimensions form groups, whose class combinations are s indicators. Each has a word, which
// is a row of an s x (s - 1) matrix, and a row of indicators is sent as the sum of its words.

namespace mdcbench {

/// Pairs the dimension with the fewest classes with that with the most, and so on inwards. Of an odd number,
/// that with the most stands alone.
[[nodiscard]] std::vector<DimensionSet> slem_groups(std::span<const std::size_t> class_counts);

/// Words of length 1 in random directions.
[[nodiscard]] Matrix<double> random_words(std::size_t count, Random& random);

/// The W whose rows minimise |w words - f_i|^2 / 2 + penalty |w - v_i|_1, as far as FISTA gets from W = V in
/// 1000 steps, or until a step moves no entry by 1e-4.
[[nodiscard]] Matrix<double> recover_near(const Matrix<double>& v, const Matrix<double>& words,
                                          const Matrix<double>& f, double penalty);

/// Orthogonal matching pursuit for one word of each group. Group g has the words from starts[g] up to
/// starts[g + 1]; the result says which of its own is chosen.
[[nodiscard]] std::vector<std::size_t> pursue_words(std::span<const double> signal,
                                                    const Matrix<double>& words,
                                                    std::span<const std::size_t> starts);

}  // namespace mdcbench
