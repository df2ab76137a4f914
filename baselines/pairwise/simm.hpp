#pragma once

#include <memory>

#include "baselines/parts/pairs.hpp"

namespace mdcbench {

/// Similarity-based MDC (Jia, Huang and Zhang, 2026). A row has two kinds of neighbours: in feature space,
/// and, for each dimension, among the values that a classifier of that dimension gives. For each pair of
/// dimensions, one classifier learns from the class counts of the first kind, one from those of the second,
/// and a third from the values of those two. The third ones then decide as the pairs of MDKNN do.
[[nodiscard]] std::unique_ptr<const Method> make_simm(const PairwiseOptions& options);

}  // namespace mdcbench
