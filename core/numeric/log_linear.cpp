#include "core/numeric/log_linear.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/softmax.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

struct Point {
    std::vector<double> weights;
    double loss = 0;
    std::vector<double> gradient;
    Matrix<double> hessian;  // its lower triangle
};

Point evaluate(std::vector<double> weights, std::span<const Matrix<double>> terms,
               std::span<const ClassId> labels, std::span<const double> evidence,
               std::span<const WeightPrior> priors) {
    stop_point();
    const std::size_t count = terms.size();
    Point at{std::move(weights), 0, std::vector<double>(count), {count, count}};
    std::vector<double> p(terms.front().cols());
    Matrix<double> spread(count, p.size());  // sqrt(p) times each term's distance from its mean under p
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (evidence[i] == 0) continue;
        std::ranges::fill(p, 0);
        for (std::size_t m = 0; m < count; ++m) add_scaled(p, at.weights[m], terms[m].row(i));
        softmax<double>(p);
        at.loss -= evidence[i] * std::log(std::max(p[labels[i]], 1e-300));
        for (std::size_t m = 0; m < count; ++m) {
            const double mean = dot(p, terms[m].row(i));
            at.gradient[m] += evidence[i] * (mean - terms[m](i, labels[i]));
            for (std::size_t k = 0; k < p.size(); ++k)
                spread(m, k) = std::sqrt(evidence[i] * p[k]) * (terms[m](i, k) - mean);
            for (std::size_t other = 0; other <= m; ++other)
                at.hessian(m, other) += dot(spread.row(m), spread.row(other));
        }
    }
    for (std::size_t m = 0; m < count; ++m) {
        const double distance = at.weights[m] - priors[m].centre;
        at.loss += priors[m].strength * distance * distance;
        at.gradient[m] += 2 * priors[m].strength * distance;
        at.hessian(m, m) += 2 * priors[m].strength;
    }
    return at;
}

/// Newton's step, to be subtracted. It is 0 for a weight that presses against its bound.
std::vector<double> newton_step(Point at, std::span<const WeightPrior> priors) {
    for (std::size_t m = 0; m < priors.size(); ++m) {
        if (at.weights[m] != (at.gradient[m] > 0 ? 0 : priors[m].most)) continue;
        at.gradient[m] = 0;
        for (std::size_t other = 0; other < priors.size(); ++other)
            at.hessian(m, other) = at.hessian(other, m) = other == m ? 1 : 0;
    }
    if (const auto factor = Cholesky::of(std::move(at.hessian)))
        kernels().substitute(factor->triangle().data(), at.gradient);
    return at.gradient;
}

}  // namespace

std::vector<double> fit_log_linear(std::span<const Matrix<double>> terms, std::span<const ClassId> labels,
                                   std::span<const double> evidence, std::span<const WeightPrior> priors) {
    constexpr int most_steps = 50;
    constexpr int most_halvings = 20;
    constexpr double tolerance = 1e-7;  // of the loss, for what a whole step promises
    std::vector<double> weights = mapped(priors, &WeightPrior::centre);
    Point best = evaluate(weights, terms, labels, evidence, priors);
    for (int steps = 0, halvings = 0; steps < most_steps && halvings < most_halvings;) {
        const std::vector<double> step = newton_step(best, priors);
        if (dot(step, best.gradient) <= tolerance * best.loss) break;
        for (std::size_t m = 0; m < weights.size(); ++m)
            weights[m] = std::clamp(best.weights[m] - std::ldexp(step[m], -halvings), 0.0, priors[m].most);
        if (Point next = evaluate(weights, terms, labels, evidence, priors); next.loss < best.loss) {
            best = std::move(next);
            halvings = 0;
            ++steps;
        } else {
            ++halvings;
        }
    }
    return best.weights;
}

}  // namespace mdcbench
