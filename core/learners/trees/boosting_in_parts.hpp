#pragma once

#include <cstdint>

#include "core/learners/early_stopping.hpp"
#include "core/learners/trees/boosting.hpp"

namespace mdcbench {

/// Boosting that stops early, each dimension in its own round; the parts' log-odds are averaged.
///
/// To afford many rounds, a round has one tree for all classes of a dimension, whose leaves hold a Newton
/// step for each. Its splits go by the gradients scaled to equal curvature or, above six classes, by six
/// random sums of them (Iosipoi and Vakhrushev, 2022). It sees 80% of its part's rows, and some of the
/// features.
[[nodiscard]] HeldOutTrees boost_in_parts(const Features& x, const Targets& y, const BoostOptions& options,
                                          const EarlyStopping& stopping, std::uint64_t seed);

}  // namespace mdcbench
