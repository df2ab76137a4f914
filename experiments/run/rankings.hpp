#pragma once

#include <optional>
#include <vector>

#include "core/numeric/shared_neighbours.hpp"
#include "experiments/run/plan/plan.hpp"

namespace mdcbench {

using Rankings = std::vector<std::optional<NeighbourRanking>>;

/// One search for each data set whose folds share an encoding, if any of the units needs neighbours. A run of
/// only some of the plan's units, such as a shard, leaves its searches in the store and takes the others'.
[[nodiscard]] Rankings rank_neighbours(const Plan& plan, const std::vector<UnitAddress>& units,
                                       const UnitStore& store);

}  // namespace mdcbench
