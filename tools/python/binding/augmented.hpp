#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mdcbench/pipeline.hpp"

// The augmented features of SFAM and KRAM: for each augmenter, a block with a column for each class.

namespace mdcbench::python {

[[nodiscard]] std::vector<Matrix<double>> augmented_blocks(const Pipeline& pipeline, const Frame& frame);
/// "AUGMENTER TARGET=CLASS" for each column. If a class had no training row, and so has no column, they are
/// numbered instead.
[[nodiscard]] std::vector<std::string> augmented_names(const Pipeline& pipeline);

/// `method`, whose first fit leaves the blocks of the training rows in `blocks`. In those, no row is its own
/// neighbour.
[[nodiscard]] std::shared_ptr<const Method> keeping_training_blocks(std::shared_ptr<const Method> method,
                                                                    std::vector<Matrix<double>>& blocks);

}  // namespace mdcbench::python
