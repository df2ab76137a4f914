#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/learners/trees/target_trees.hpp"

namespace mdcbench {

/// The first and second derivative of the loss by one row's score.
struct Derivatives {
    double gradient = 0;
    double curvature = 0;
};

struct GradientTreeOptions {
    std::size_t leaves = 2;
    std::size_t min_leaf = 1;
    double rate = 1;
};

/// Grows the trees of gradient boosting. With G and H the sums of the derivatives in a leaf, its step
/// is -rate * G / (H + 1) and it gains G^2 / (H + 1) (Chen and Guestrin, 2016). The leaf whose best
/// split gains most is split next, and the larger child's histogram is its parent's less its
/// sibling's (Ke et al., 2017). A histogram costs the non-zeros of its rows.
class GradientTrees {
public:
    /// `x` must outlive this object.
    GradientTrees(const BinnedFeatures& x, const GradientTreeOptions& options);

    /// A tree that votes for `column`. Adds its steps to that column of `scores` (n x classes).
    [[nodiscard]] GrownTree grow(std::span<const Derivatives> derivatives, std::uint32_t column,
                                 Matrix<double>& scores) const;

private:
    struct Sums;
    struct Branch;

    [[nodiscard]] std::vector<Sums> histogram(std::span<const RowId> rows,
                                              std::span<const Derivatives> derivatives) const;
    void find_split(Branch& branch) const;
    void split(std::vector<Branch>& branches, std::size_t at, std::span<const Derivatives> derivatives,
               std::span<RowId> spare) const;

    const BinnedFeatures& x_;
    GradientTreeOptions options_;
    std::vector<std::uint32_t> features_;   // those that could be split
    std::vector<std::size_t> first_cell_;   // features_[f] has a histogram's cells from first_cell_[f]
    std::vector<std::size_t> row_starts_;   // row i is in the cells row_cells_[row_starts_[i]] and on,
    std::vector<std::uint32_t> row_cells_;  // and in the bin of 0 of all other features
};

}  // namespace mdcbench
