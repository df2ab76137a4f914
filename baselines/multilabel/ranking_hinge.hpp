#pragma once

#include <cstdint>
#include <vector>

#include "core/numeric/lbfgs.hpp"

namespace mdcbench {

/// A loss of n x l scores: the sum over rows of the mean, over pairs of a relevant label j and another
/// label k, of the hinge max(0, 1 - s_j + s_k) with its corner rounded over a width of 0.5.
class RankingHinge {
public:
    /// indicators: n x l, 1 for a relevant label and else 0.
    explicit RankingHinge(const Matrix<double>& indicators);

    [[nodiscard]] ValueAndGradient operator()(const Matrix<double>& scores) const;

private:
    Matrix<std::uint32_t> labels_;       // each row's relevant labels, then its others
    std::vector<std::size_t> relevant_;  // how many of them are relevant
};

}  // namespace mdcbench
