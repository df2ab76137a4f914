#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mdcbench/features.hpp"

// Penalised logistic regression, many problems at once on the same rows z_i = (1, x_i, extra_i).
// With w = (b, theta, omega), s_i = w.z_i and l_i = 1 on a problem's positive rows, each minimises
//
//     sum_i v_i (log(1 + exp(s_i)) - l_i s_i) + (bias_ridge b^2 + ridge |theta|^2) / 2 + lasso |omega|_1,
//
// where v_i is the row's weight, or 1.
//
// The method is proximal Newton with a line search. A Hessian costs several gradients, so it is taken
// in single precision from a sample of rows, corrected by BFGS updates, and renewed when progress
// slows. That only steers: the stopping test uses the gradient over all rows. The problems advance in
// step, as the lanes of one pass over the data, but none of them influences another.

namespace mdcbench {

/// The rows (x_i, extra_i) of a logistic fit, which the caller owns.
struct LogisticInputs {
    const Features& x;            ///< n x d
    const Matrix<double>& extra;  ///< n x e, or empty
    /// The rows to take, if not all. They are numbered as they are listed.
    std::optional<std::span<const std::size_t>> chosen = std::nullopt;
    std::span<const double> row_weights;  ///< one for each row of x, above 0; or empty

    [[nodiscard]] std::size_t rows() const { return chosen ? chosen->size() : x.rows(); }
    [[nodiscard]] std::size_t source_of(std::size_t i) const { return chosen ? (*chosen)[i] : i; }
};

struct LogisticProblem {
    std::vector<std::uint32_t> positives;  ///< sorted row numbers; neither none nor all
    std::size_t ridge_columns = 0;         ///< theta: this many leading columns of (x, extra)
    std::size_t lasso_columns = 0;         ///< omega: the columns after them
    /// If not empty, the weights to start from. Then omega stays as it is here, and the rule must be kkt.
    std::vector<double> resumed;
};

enum class StoppingRule {
    /// LIBLINEAR's: |gradient|_2 <= tolerance * min(positives, negatives) / rows * |gradient at 0|_2.
    relative_gradient,
    /// LIBLINEAR's for an L1 penalty: the same, with the 1-norm of the least subgradient.
    relative_subgradient,
    /// No entry of the least subgradient exceeds the tolerance. Always checked in double precision.
    kkt,
};

/// The bias_ridge that holds b at 0.
inline constexpr double without_bias = 1e30;

struct LogisticOptions {
    double ridge = 1;
    double bias_ridge = 1;
    double lasso = 0;
    StoppingRule rule = StoppingRule::relative_gradient;
    double tolerance = 1e-3;
    std::size_t max_iterations = 1000;
    bool sampled_hessians = true;  ///< else only rows of little curvature and leverage are sampled
};

enum class Stop { converged, iteration_cap, line_search_failed };

struct LogisticFit {
    std::vector<double> weights;  ///< b, theta, omega
    double residual = 0;          ///< what the stopping rule measures
    Stop stop = Stop::converged;
};

[[nodiscard]] std::vector<LogisticFit> fit_logistic(const LogisticInputs& inputs,
                                                    std::span<const LogisticProblem> problems,
                                                    const LogisticOptions& options);

}  // namespace mdcbench
