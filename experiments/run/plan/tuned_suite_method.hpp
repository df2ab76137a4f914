#pragma once

#include <memory>
#include <vector>

#include "experiments/run/plan/suite_method.hpp"

namespace mdcbench {

struct TuningCandidate {
    std::unique_ptr<const SuiteMethod> method;
    std::vector<Setting> settings;  ///< reported if it is chosen
};

/// Nested tuning. In each fold it cross-validates every candidate on the training rows alone, and runs the
/// one with the best mean on the whole fold; ties go to the first. The search counts as fitting time.
[[nodiscard]] std::unique_ptr<const SuiteMethod> tuned_suite_method(std::vector<TuningCandidate> candidates,
                                                                    const Tuning& tuning);

}  // namespace mdcbench
