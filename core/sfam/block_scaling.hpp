#pragma once

#include <span>
#include <vector>

#include "mdcbench/archive.hpp"

namespace mdcbench {

/// Joins augmented blocks side by side, with each column min-max scaled by its range over the training rows.
class BlockScaling {
public:
    explicit BlockScaling(std::span<const Matrix<double>> training_blocks);
    [[nodiscard]] static BlockScaling load(ArchiveReader& archive, std::size_t columns);
    void save(ArchiveWriter& archive) const;

    /// New rows may fall outside [0, 1]. A column that was constant in training becomes 0.
    [[nodiscard]] Matrix<double> apply(std::span<const Matrix<double>> blocks, std::size_t rows) const;

private:
    BlockScaling() = default;

    std::vector<double> lowest_;
    std::vector<double> scale_;
};

}  // namespace mdcbench
