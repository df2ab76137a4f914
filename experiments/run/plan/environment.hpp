#pragma once

#include "experiments/results/suite_results.hpp"

namespace mdcbench {

/// This program's version, its compiler, the processor's model and the thread count.
[[nodiscard]] Environment this_environment();

}  // namespace mdcbench
