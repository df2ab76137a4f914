#pragma once

#include <optional>
#include <vector>

#include "core/support/parameters/parameter.hpp"
#include "mdcbench/features.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

/// The parameters of the Stack that Auto fits. Its members are the usual ones, shrunk until an estimate of
/// their work is 20 seconds, or more with the root of the rows above 10,000. With `seconds`, they grow or
/// shrink to that.
[[nodiscard]] std::vector<Setting> auto_members(const Features& x, const Targets& y,
                                                std::optional<double> seconds);

}  // namespace mdcbench
