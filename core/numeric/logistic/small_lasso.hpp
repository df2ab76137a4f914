#pragma once

#include <functional>
#include <span>
#include <vector>

namespace mdcbench {

struct LassoSolution {
    std::vector<double> weights;      ///< with exact zeros
    std::vector<double> subgradient;  ///< of lambda |weights|_1
};

using LinearMap = std::function<std::vector<double>(std::span<const double>)>;

/// Minimises (w - centre)' H^-1 (w - centre) / 2 + lambda |w|_1 for a positive definite H, which is
/// what remains of a Newton step once the smooth variables are eliminated.
///
/// It solves the dual, min z'H z / 2 - centre'z with |z_j| <= lambda, by an active-set method, and
/// w = centre - H z. That is exact however badly H is conditioned, and factorises only the block of H
/// where w is zero. `guess` is a starting z; its entries at +-lambda start on their bounds.
[[nodiscard]] LassoSolution solve_small_lasso(const LinearMap& times_h, std::span<const double> centre,
                                              double lambda, std::vector<double> guess);

}  // namespace mdcbench
