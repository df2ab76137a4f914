#pragma once

#include <memory>

#include "baselines/parts/pairs.hpp"

namespace mdcbench {

/// MD-KNN (Jia and Zhang, 2020). Pairwise classifiers learn from the class counts among a row's k
/// nearest training rows, and each dimension follows the pair that is right on most of those rows.
[[nodiscard]] std::unique_ptr<const Method> make_mdknn(const PairwiseOptions& options = {});

}  // namespace mdcbench
