#pragma once

#include <cstddef>
#include <vector>

#include "core/learners/trees/target_trees.hpp"
#include "core/numeric/random.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

/// The classes of one target, renumbered among those that some row has; or of several, numbered on from one
/// target to the next.
struct ClassLabels {
    std::vector<ClassId> of_row;  ///< n x targets
    std::size_t classes = 0;
    std::size_t targets = 1;
};

enum class Impurity { gini, entropy };

struct RareFeatures;

/// For each row of x, how many times a tree sees it; or empty, for once each. Times the targets, they sum to
/// under 2^31.
using RowCopies = std::span<const std::uint32_t>;

struct ClassTreeOptions {
    std::size_t features_per_split = 1;
    std::size_t min_leaf = 1;
    /// Try one border of each feature, drawn evenly from its range in the node (Geurts and others, 2006).
    bool random_cuts = false;
    // One of these may be given. They save time, and change nothing.
    const RareFeatures* rare = nullptr;
    const Matrix<Bin>* by_rows = nullptr;  ///< see node_table.hpp; not for rows with copies
    /// Entropy, like several targets, goes with none of the last three.
    Impurity impurity = Impurity::gini;
};

/// Grows a tree of a random forest (Breiman, 2001) on the sorted `rows`. Each node draws
/// `features_per_split` features, and more while all that it drew are constant on its rows. It takes
/// the split with the least impurity that leaves `min_leaf` rows on each side, midway between
/// the two bins that it separates. A node with one class or no such split is a leaf, and votes its class
/// shares. Each of `rows` counts as often as `copies` says, which must be at least once.
/// Several targets make it a predictive clustering tree: the impurity is the sum of theirs, and a leaf has
/// the shares of each. There, and with entropy, a split must lower the mean impurity by more than 1e-6.
[[nodiscard]] GrownTree grow_class_tree(const BinnedFeatures& x, const ClassLabels& labels,
                                        std::vector<RowId> rows, const ClassTreeOptions& options,
                                        Random& random, RowCopies copies = {});

}  // namespace mdcbench
