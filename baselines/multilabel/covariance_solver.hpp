#pragma once

#include <functional>
#include <vector>

#include "baselines/parts/design.hpp"
#include "mdcbench/context.hpp"

namespace mdcbench {

// The solver of CMLFS and SLEF_ML. Over W in a convex set, and positive definite Omega of trace 1, it
// minimises the jointly convex
//     J = loss(D W) + alpha |W|^2 + beta tr(Omega^-1 (W'W + eps I)),        eps = 1e-4.
// A round sets Omega to its exact minimiser, then takes 30 projected steps of Nesterov's method on W,
// with backtracking, and with a restart in place of any step that would raise J. A step costs one
// product with D and one with D'.

/// A smooth convex function of the n x l scores. It writes its gradient into `gradient`, of the
/// same shape, unless that is null.
using ScoreLoss = std::function<double(const Matrix<double>& scores, Matrix<double>* gradient)>;

struct CovarianceProblem {
    const Design& design;
    ScoreLoss loss;
    double alpha = 0;
    double beta = 0;
    std::function<void(Matrix<double>&)> project;  ///< on the convex set; empty if W is free
};

struct CovarianceStop {
    double tolerance = 1e-6;  ///< stop once a round lowers J by at most this share
    std::size_t max_rounds = 100;
};

struct CovarianceFit {
    Matrix<double> weights;
    Matrix<double> penalty;          ///< Q = alpha I + beta Omega^-1
    Matrix<double> correlations;     ///< Omega scaled to a unit diagonal
    std::vector<double> objectives;  ///< J at the start and after each round
};

/// `start` must lie in the convex set. Leaves a warning if the rounds run out, and throws
/// std::runtime_error if J is not finite.
[[nodiscard]] CovarianceFit minimise_with_covariance(const CovarianceProblem& problem, Matrix<double> start,
                                                     const CovarianceStop& stop, Context& context);

}  // namespace mdcbench
