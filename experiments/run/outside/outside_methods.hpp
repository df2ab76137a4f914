#pragma once

#include <filesystem>
#include <functional>

#include "experiments/run/plan/suite_method.hpp"
#include "experiments/suite/config/config.hpp"

// Methods that work outside this process. In all of these, `folder` is the config's.

namespace mdcbench {

struct OutsideAnswer {
    Prediction prediction;
    UnitSeconds seconds;
};

/// Fits and predicts in one step. Its second argument is the file that takes its output.
using OutsideRun = std::function<OutsideAnswer(const FoldTask&, const std::filesystem::path&)>;

/// SuiteMethod::for_unit for such a step. The Method's model keeps the training rows, and takes the step when
/// it is asked to predict.
[[nodiscard]] decltype(SuiteMethod::for_unit) deferred_to_prediction(OutsideRun run);

/// Runs the program once per task. Its whole time counts as fitting.
[[nodiscard]] SuiteMethod program_suite_method(const OutsideProgram& program,
                                               const std::filesystem::path& folder);

/// Runs a Python class in workers. Throws InputError if it cannot be loaded.
[[nodiscard]] SuiteMethod python_suite_method(const OutsideProgram& program,
                                              const std::filesystem::path& folder);

/// Gives a Python to each candidate that is a built-in method with Python classes in it: workers, or the
/// caller's if a class is one of its objects. Throws InputError if a class cannot be loaded or made.
void connect_to_python(MethodConfig& method, const Config& config);
/// For such a candidate.
[[nodiscard]] SuiteMethod connected_suite_method(const MethodSettings& settings);

[[nodiscard]] SuiteMethod imported_suite_method(const ImportedPredictions& imported,
                                                const std::filesystem::path& folder);

}  // namespace mdcbench
