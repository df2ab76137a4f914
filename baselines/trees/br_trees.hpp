#pragma once

#include <memory>

#include "core/learners/trees/boosting.hpp"
#include "core/learners/trees/forest.hpp"

namespace mdcbench {

/// A random forest for each dimension.
[[nodiscard]] std::unique_ptr<const Method> make_br_forest(const ForestOptions& options = {});
/// Gradient-boosted trees for each dimension.
[[nodiscard]] std::unique_ptr<const Method> make_br_boost(const BoostOptions& options = {});

}  // namespace mdcbench
