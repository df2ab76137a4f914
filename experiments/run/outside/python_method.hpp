#pragma once

#include "experiments/run/plan/suite_method.hpp"

namespace mdcbench {

/// Runs a Python class in workers that stay alive, one for each thread that needs one. Their program is
/// tools/python/mdcbench/_worker.py, which describes the messages. The interpreter is the one that
/// MDCBENCH_PYTHON names, or python3. Throws InputError if the class cannot be loaded.
[[nodiscard]] std::unique_ptr<const SuiteMethod> python_suite_method(const OutsideProgram& program,
                                                                     const std::filesystem::path& folder);

}  // namespace mdcbench
