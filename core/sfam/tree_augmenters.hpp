#pragma once

#include <memory>

#include "core/learners/trees/boosting.hpp"
#include "core/learners/trees/forest.hpp"
#include "mdcbench/augmenter.hpp"

// Blocks of log-odds from trees: log((p + 0.01) / (1 - p + 0.01)) for each class's probability p.

namespace mdcbench {

/// "forest": a random forest per dimension, out of bag on training rows without groups.
[[nodiscard]] std::shared_ptr<const Augmenter> forest_log_odds(const ForestOptions& options = {});
/// "boost": gradient boosting per dimension, cross-fitted on the training rows.
[[nodiscard]] std::shared_ptr<const Augmenter> boost_log_odds(const BoostOptions& options = {});

/// Whether this is the name of one of the two.
[[nodiscard]] bool is_tree_augmenter(const std::string& name);
/// TreeEnsemble::importances of what one of them fitted.
[[nodiscard]] Matrix<double> tree_importances(const FittedAugmenter& fitted);
/// The probability that a value in their blocks stands for.
[[nodiscard]] double probability_of_log_odds(double value);

}  // namespace mdcbench
