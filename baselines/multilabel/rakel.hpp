#pragma once

#include <vector>

#include "baselines/parts/joint_classes.hpp"
#include "core/numeric/random.hpp"

// How RAkEL draws its sets of k among q labels. If k exceeds q, it stands for q. Both give sorted lists.

namespace mdcbench {

/// `count` distinct sets: fewer if there are not so many, and more if that is too few to hold every label.
/// The first are cut from a shuffle of the labels, so that none is left out, and the rest are drawn
/// uniformly.
[[nodiscard]] std::vector<DimensionSet> overlapping_label_sets(std::size_t q, std::size_t k,
                                                               std::size_t count, Random& random);

/// A random partition. A single label that is left over joins a set, and several make one of their own.
[[nodiscard]] std::vector<DimensionSet> disjoint_label_sets(std::size_t q, std::size_t k, Random& random);

}  // namespace mdcbench
