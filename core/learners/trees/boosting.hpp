#pragma once

#include <cstddef>
#include <memory>

#include "core/learners/trees/ensemble.hpp"

namespace mdcbench {

struct BoostOptions {
    std::size_t rounds = 100;
    double rate = 0.05;
    std::size_t leaves = 15;
    std::size_t min_leaf = 20;  ///< the fewest rows in a leaf, or a tenth of all rows if that is less
};

/// Gradient boosting on the log loss of each dimension, from the log of the class shares. A round
/// adds a tree for each class, or one for two classes. Nothing is random. The trees are shared work.
[[nodiscard]] std::shared_ptr<const TreeEnsemble> fit_boosting(const Features& x, const Targets& y,
                                                               const BoostOptions& options, Context& context);

/// Those trees, with probabilities for each third of the training rows from boosting on the other two.
[[nodiscard]] HeldOutTrees cross_fitted_boosting(const Features& x, const Targets& y,
                                                 const BoostOptions& options, Context& context);

}  // namespace mdcbench
