#pragma once

#include <filesystem>
#include <memory>

#include "experiments/run/plan/suite_method.hpp"

// In all of these, `folder` is the config's.

namespace mdcbench {

/// Runs the program once per task. Its whole time counts as fitting.
[[nodiscard]] std::unique_ptr<const SuiteMethod> program_suite_method(const OutsideProgram& program,
                                                                      const std::filesystem::path& folder);

[[nodiscard]] std::unique_ptr<const SuiteMethod> imported_suite_method(const ImportedPredictions& imported,
                                                                       const std::filesystem::path& folder);

}  // namespace mdcbench
