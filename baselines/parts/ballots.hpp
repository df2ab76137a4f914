#pragma once

#include <span>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// Which class wins among those with the most votes.
enum class VoteTie { lower, higher };

/// Each dimension goes by the votes of the ballots, which are n x q classes; there must be one at least.
[[nodiscard]] Prediction count_ballots(std::span<const Matrix<ClassId>> ballots, const Shape& shape,
                                       VoteTie tie);

}  // namespace mdcbench
