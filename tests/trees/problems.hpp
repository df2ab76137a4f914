#pragma once

#include <cstdint>

#include "core/numeric/random.hpp"
#include "tests/support/generated.hpp"

namespace mdcbench::testing {

/// Four uniform features and two dimensions that no linear model predicts: whether the first two
/// features lie on the same side of 1/2, and the ring (of three) around the centre of the other two.
inline Generated curved_problem(std::size_t rows, std::uint64_t seed) {
    Random random(seed);
    Matrix<double> x(rows, 4);
    Matrix<ClassId> y(rows, 2);
    for (double& value : x.values()) value = random.uniform();
    for (std::size_t i = 0; i < rows; ++i) {
        const double squared = (x(i, 2) - 0.5) * (x(i, 2) - 0.5) + (x(i, 3) - 0.5) * (x(i, 3) - 0.5);
        y(i, 0) = (x(i, 0) < 0.5) == (x(i, 1) < 0.5) ? 1 : 0;
        y(i, 1) = (squared > 0.1 ? 1U : 0U) + (squared > 0.2 ? 1U : 0U);
    }
    return {Features(x), Targets(y, {2, 3})};
}

/// The share of the labels that are right.
inline double share_right(const Matrix<ClassId>& predicted, const Targets& truth) {
    double right = 0;
    for (std::size_t at = 0; at < predicted.values().size(); ++at) {
        right += predicted.values()[at] == truth.classes().values()[at] ? 1 : 0;
    }
    return right / static_cast<double>(predicted.values().size());
}

}  // namespace mdcbench::testing
