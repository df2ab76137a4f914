#pragma once

#include <optional>
#include <string>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// All that Auto's rules know of the data.
struct JobSize {
    double rows = 1;
    double columns = 1;
    double entries = 1;  ///< non-zeros in a row
    double targets = 1;
    double classes = 1;    ///< of all targets
    bool grouped = false;  ///< or in order of time

    [[nodiscard]] static JobSize of(const Features& x, const Targets& y);
};

/// Auto's value for Stack's `members`. They are the usual ones, shrunk until an estimate of their work is 20
/// seconds, or more with the root of the rows above 10,000. With `seconds`, they grow or shrink to that.
[[nodiscard]] std::string auto_members(const JobSize& job, std::optional<double> seconds);

}  // namespace mdcbench
