#pragma once

#include <filesystem>

#include "experiments/run/plan/plan.hpp"

namespace mdcbench {

/// Once every unit has had its turn: writes the scores, times and manifest into `folder`, and returns them.
[[nodiscard]] SuiteResults write_suite_results(const Plan& plan, const std::filesystem::path& folder);

}  // namespace mdcbench
