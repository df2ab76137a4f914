#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "core/learners/trees/bins.hpp"
#include "mdcbench/matrix.hpp"

namespace mdcbench {

/// A tree is its nodes in preorder, so a split's left child is the node after it.
struct TreeNode {
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    std::uint32_t feature = none;  ///< `none` in a leaf
    std::uint32_t link = 0;        ///< a split's right child, or a leaf's number in its Leaves
    Bin last_left = 0;             ///< rows in this bin or a lower one go left

    [[nodiscard]] bool is_leaf() const { return feature == none; }
};

/// What a leaf adds to the sum of one class, numbered among the classes that the training rows have.
struct LeafValue {
    std::uint32_t column;
    float value;
};

/// The values of each leaf.
class Leaves {
public:
    /// Returns the new leaf's number.
    std::uint32_t add(std::span<const LeafValue> entries);
    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] std::span<const LeafValue> operator[](std::size_t leaf) const {
        return std::span(entries_).subspan(starts_[leaf], starts_[leaf + 1] - starts_[leaf]);
    }

private:
    std::vector<std::size_t> starts_{0};
    std::vector<LeafValue> entries_;
};

/// A tree as it comes from training.
struct GrownTree {
    std::vector<TreeNode> nodes;
    Leaves leaves;
    std::vector<float> gains;  ///< for each node, how much its split lowered the loss
};

/// The trees of one dimension, or of all at once. Equal leaves are kept once, which is most of them in a
/// forest.
class TargetTrees {
public:
    /// Whether a tree may vote on a row.
    using Filter = std::function<bool(std::size_t tree, RowId row)>;

    TargetTrees() = default;
    TargetTrees(std::vector<GrownTree> trees, std::size_t features, std::size_t classes);
    [[nodiscard]] static TargetTrees load(ArchiveReader& archive, const BinBorders& borders,
                                          std::size_t classes);
    void save(ArchiveWriter& archive, const BinBorders& borders) const;

    /// n x classes: each row's leaf values, added in the order of the trees.
    [[nodiscard]] Matrix<double> sums(const BinnedFeatures& x, const Filter& filter = {}) const;
    /// Each feature's share of the gain of all splits.
    [[nodiscard]] const std::vector<float>& importances() const { return importances_; }

    /// Drops the borders at which none of the trees splits, and renumbers their bins. A border lies between
    /// two training values, so a model should hold no more of them than it needs.
    static void drop_unused_borders(std::span<TargetTrees> targets, BinBorders& borders);

private:
    std::size_t classes_ = 0;
    std::vector<std::vector<TreeNode>> trees_;
    Leaves leaves_;
    std::vector<float> importances_;
};

}  // namespace mdcbench
