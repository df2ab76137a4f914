#pragma once

#include <string>
#include <vector>

#include "experiments/results/suite_results.hpp"

namespace mdcbench {

/// The units to compute again, whatever is stored.
struct Fresh {
    bool all = false;
    std::vector<std::string> methods;  ///< as the tables name them; an entry's name stands for its whole grid

    /// For each method of the suite, whether it is among them. Throws InputError on a name that is not there.
    [[nodiscard]] std::vector<bool> among(const SuiteResults& suite) const;
};

}  // namespace mdcbench
