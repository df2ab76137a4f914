#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/learners/learner.hpp"
#include "core/learners/trees/ensemble.hpp"

namespace mdcbench {

/// One way to grow trees for every dimension of y.
struct TreeGrower {
    std::string description;  ///< see LearnerTraits
    TreeOutput output = TreeOutput::shares;
    std::function<std::shared_ptr<const TreeEnsemble>(const Features&, const Targets&, Context&)> fit;
    /// The same trees with honest values. Without it they are cross-fitted.
    std::function<HeldOutTrees(const Features&, const Targets&, Context&)> fit_held_out;
};

/// Tasks with the same rows and columns become one ensemble, and share its bins. The scores are
/// probabilities.
[[nodiscard]] SharedLearner make_tree_learner(TreeGrower grower);

/// A classifier of such a learner for each dimension of `trees`, which were grown on data of this shape.
[[nodiscard]] Classifiers tree_classifiers(const std::shared_ptr<const TreeEnsemble>& trees,
                                           const Shape& shape);

}  // namespace mdcbench
