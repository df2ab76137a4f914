#pragma once

#include "baselines/chains/chain.hpp"

namespace mdcbench {

// Two ways to find a likelier tuple of classes than the greedy one, in a chain with a link for each
// dimension. Both give n x links labels, and a row's result depends on that row alone.

/// The tuple with the highest product of link probabilities; of equals, the first when the first dimension
/// counts fastest. It searches depth first, and drops a prefix whose product is below the best tuple's. After
/// a million prefixes of one row it takes the best so far, and leaves a warning.
[[nodiscard]] Matrix<ClassId> likeliest_labels(const Chain& chain, const Features& x, Context& context);

/// The greedy tuple, or the likeliest of `draws` that are drawn link by link, if that is likelier still.
[[nodiscard]] Matrix<ClassId> best_of_draws(const Chain& chain, const Features& x, std::size_t draws,
                                            std::uint64_t seed);

}  // namespace mdcbench
