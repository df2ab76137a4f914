#pragma once

#include "core/numeric/logistic/solver.hpp"
#include "tests/support/liblinear.hpp"

namespace mdcbench::testing {

struct Optimality {
    double objective = 0;
    double kkt_residual = 0;
};

/// SFAM's objective and KKT residual at `weights` (b, theta, omega), by plain loops.
inline Optimality selective_optimality(const Features& x, const Matrix<double>& augmented,
                                       const LogisticProblem& problem, std::span<const double> weights,
                                       double lambda) {
    Optimality result;
    const std::size_t first_omega = 1 + x.cols();
    std::vector<double> gradient(weights.size());
    for (std::uint32_t i = 0; i < x.rows(); ++i) {
        const auto for_each_input = [&](const auto& visit) {
            visit(0, 1.0);
            x.for_each_nonzero(i, [&](std::size_t j, double value) { visit(1 + j, value); });
            for (std::size_t j = 0; j < augmented.cols(); ++j) visit(first_omega + j, augmented(i, j));
        };
        double score = 0;
        for_each_input([&](std::size_t j, double value) { score += weights[j] * value; });
        const double label =
            std::binary_search(problem.positives.begin(), problem.positives.end(), i) ? 1 : 0;
        result.objective += softplus(score) - label * score;
        const double error = 1 / (1 + std::exp(-score)) - label;
        for_each_input([&](std::size_t j, double value) { gradient[j] += error * value; });
    }
    result.kkt_residual = std::abs(gradient[0]);
    for (std::size_t j = 1; j < weights.size(); ++j) {
        const double w = weights[j];
        result.objective += lambda * (j < first_omega ? w * w : std::abs(w));
        const double violation = j < first_omega ? std::abs(gradient[j] + 2 * lambda * w)
                                 : w == 0        ? std::abs(gradient[j]) - lambda
                                                 : std::abs(gradient[j] + std::copysign(lambda, w));
        result.kkt_residual = std::max(result.kkt_residual, violation);
    }
    return result;
}

}  // namespace mdcbench::testing
