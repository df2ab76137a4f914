#pragma once

#include <memory>
#include <string>
#include <vector>

#include "baselines/parts/block_classifier.hpp"

namespace mdcbench {

/// Splits q dimensions into blocks.
using Partitioner = std::vector<Block> (*)(std::size_t q);

/// One base learner per block, each on the features alone. BR and CP are its two extremes.
[[nodiscard]] std::unique_ptr<const Method> make_independent_blocks(Partitioner partition,
                                                                    const LearnerOptions& options,
                                                                    std::string summary);

/// What classifiers predict on their own for blocks that hold every dimension once.
[[nodiscard]] Prediction predict_blocks(std::span<const BlockClassifier> blocks, const Features& x,
                                        const Shape& shape);

}  // namespace mdcbench
