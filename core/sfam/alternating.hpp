#pragma once

#include "core/numeric/logistic/solver.hpp"
#include "mdcbench/sfam.hpp"

namespace mdcbench {

/// Algorithm 1 of the SFAM paper, from zero. Each outer round takes `inner_iterations` steps on each
/// part while the others rest:
///   1. theta: gradient descent with step 1 / (sum_i |x_i|^2 / 4 + 2 lambda);
///   2. omega: FISTA with step 1 / (sum_i |u_i|^2 / 4), its momentum restarted in every round;
///   3. b: gradient descent with step 4 / n.
/// The paper gives only the second step size, and no iteration counts. All rounds are always run; a fit
/// counts as converged if its KKT residual is then within the tolerance.
/// x: n x d. augmented: n x e. Every problem uses all columns.
[[nodiscard]] std::vector<LogisticFit> fit_alternating(const Features& x, const Matrix<double>& augmented,
                                                       std::span<const LogisticProblem> problems,
                                                       const SfamOptions& options);

/// Algorithm 1 with the limits of its authors' program. From zero, each problem runs up to 50 rounds:
///   1. theta and b together, to their optimum or for 400 passes;
///   2. omega: up to 50 steps of FISTA, which from the tenth ends once no entry moves by 0.01.
/// It stops once a round moves no weight by 0.01; or, from round 11, none by 0.1, if no training row's score
/// has changed its sign in five rounds. That is often far from the optimum, by design.
[[nodiscard]] std::vector<LogisticFit> fit_as_the_authors_do(const Features& x,
                                                             const Matrix<double>& augmented,
                                                             std::span<const LogisticProblem> problems,
                                                             const SfamOptions& options);

}  // namespace mdcbench
