#pragma once

#include <vector>

#include "baselines/network/local_models.hpp"

// Which dimensions are the parents of which. A set P of parents for dimension j scores the log-likelihood of
// its local model, less a penalty of (ln m) / 2 * (K_j - 1) * the product of the parents' K.

namespace mdcbench {

/// The search for the best graph takes 2^q steps.
inline constexpr std::size_t most_network_dimensions = 20;

[[nodiscard]] double parents_penalty(double rows, std::size_t classes, std::size_t parts);

struct ParentSet {
    DimensionSet parents;
    double score = 0;
};

/// For each dimension, the sets of at most `most_parents` that score above all their subsets. A set is not
/// fitted if one of its subsets scores what it could reach at best.
[[nodiscard]] std::vector<std::vector<ParentSet>> candidate_parents(const Features& x, const Targets& y,
                                                                    std::size_t most_parents,
                                                                    const Learner& learner, Context& context);

/// One of each dimension's candidates, among which is the empty set, such that there is no cycle and the
/// scores have the highest sum. It is exact, by dynamic programming over the subsets of the dimensions.
[[nodiscard]] std::vector<DimensionSet> best_graph(std::vector<std::vector<ParentSet>> candidates);

}  // namespace mdcbench
