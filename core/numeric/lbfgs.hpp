#pragma once

#include <functional>
#include <vector>

#include "mdcbench/matrix.hpp"

namespace mdcbench {

struct ValueAndGradient {
    double value = 0;
    Matrix<double> gradient;
};

using SmoothFunction = std::function<ValueAndGradient(const Matrix<double>&)>;

struct LbfgsOptions {
    double tolerance = 1e-6;  ///< stop once ten iterations lower the value by at most this share
    std::size_t max_iterations = 3000;
};

struct Minimisation {
    Matrix<double> point;
    std::vector<double> objectives;  ///< the value at the start and after each iteration; it never rises
    bool converged = false;
};

/// Minimises a smooth, positive, strictly convex function by limited-memory BFGS with Armijo's
/// backtracking (Nocedal and Wright, Numerical Optimization, chapter 7).
[[nodiscard]] Minimisation minimise_lbfgs(const SmoothFunction& function, Matrix<double> start,
                                          const LbfgsOptions& options);

}  // namespace mdcbench
