#pragma once

#include <filesystem>

#include "experiments/run/plan/plan.hpp"

namespace mdcbench {

/// Once every unit has had its turn: writes the scores, times and manifest into `folder`, and returns them.
/// A folder that has files of predictions gets new ones, asked for or not, so that they agree with the
/// scores.
[[nodiscard]] SuiteResults write_suite_results(const Plan& plan, const std::filesystem::path& folder,
                                               bool with_predictions = false);

/// The same from the units of shards, if any ran in `folder`. Without the data, files of predictions cannot
/// be renewed, so they are removed.
void write_joined_results(const std::filesystem::path& folder);

}  // namespace mdcbench
