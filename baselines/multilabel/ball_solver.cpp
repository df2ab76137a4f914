#include "baselines/multilabel/ball_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "baselines/multilabel/label_covariance.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t steps_per_round = 30;
constexpr double descent_slack = 1e-12;  // relative; lets round-off pass the backtracking test

/// The c >= 0 by which all magnitudes must shrink, stopping at 0, to sum to at most `radius`.
/// Michelot's method, which needs no sort: the c for any superset of the survivors is a lower bound,
/// so drop what lies below it until nothing does. It overwrites `magnitudes`.
double shrinkage(std::span<double> magnitudes, double radius) {
    double sum = std::accumulate(magnitudes.begin(), magnitudes.end(), 0.0);
    if (sum <= radius) return 0;
    if (radius == 0) return sum;
    while (true) {
        const double c = (sum - radius) / static_cast<double>(magnitudes.size());
        std::size_t count = 0;
        sum = 0;
        for (const double magnitude : magnitudes) {
            const bool survives = magnitude > c;
            magnitudes[count] = magnitude;
            count += survives ? 1U : 0U;
            sum += static_cast<double>(survives) * magnitude;
        }
        if (count == magnitudes.size() || count == 0) return c;
        magnitudes = magnitudes.first(count);
    }
}

/// behind = ahead + momentum * (ahead - behind).
void extrapolate(const Matrix<double>& ahead, double momentum, Matrix<double>& behind) {
    const std::span<const double> from = ahead.values();
    const std::span<double> to = behind.values();
    for (std::size_t at = 0; at < to.size(); ++at) to[at] = from[at] + momentum * (from[at] - to[at]);
}

/// Minimises the quadratic f(W) = |Xc W - Yc|^2 / n + <W Q, W> within the balls, from W = 0 and Q = 0.
/// Its momentum and step size outlast a change of Q.
class Nesterov {
public:
    explicit Nesterov(const BallProblem& problem)
        : problem_(problem),
          share_(1 / static_cast<double>(problem.data.design.rows())),
          moments_(problem.data.design.transposed_times(problem.data.labels)),
          at_zero_(share_ * inner_product(problem.data.labels, problem.data.labels)),
          q_(moments_.cols(), moments_.cols()),
          best_(iterate_at(Matrix<double>(moments_.rows(), moments_.cols()))),
          ahead_(best_) {}

    [[nodiscard]] const Matrix<double>& weights() const { return best_.w; }

    [[nodiscard]] double loss() const {
        return std::max(0.0, value(best_) - inner_product(multiply(best_.w, q_), best_.w));
    }

    void run_round(Matrix<double> q) {
        q_ = std::move(q);
        best_ = iterate_at(std::move(best_.w));
        ahead_ = iterate_at(std::move(ahead_.w));
        lipschitz_ /= 2;
        double best_value = value(best_);
        for (std::size_t step = 0; step < steps_per_round; ++step) {
            auto [next, next_value] = descend();
            if (next_value <= best_value) {
                advance(std::move(next));
                best_value = next_value;
            } else {
                ahead_ = best_;
                t_ = 1;
            }
        }
    }

private:
    /// The gradient is affine in W, so an extrapolated point needs no product of its own.
    struct Iterate {
        Matrix<double> w;
        Matrix<double> half_gradient;
    };

    [[nodiscard]] Iterate iterate_at(Matrix<double> w) const {
        Matrix<double> half_gradient = multiply(w, q_);
        add_scaled(half_gradient, share_, problem_.ridge.gram_times(w));
        add_scaled(half_gradient, -share_, moments_);
        return {std::move(w), std::move(half_gradient)};
    }

    [[nodiscard]] double value(const Iterate& at) const {
        return finite_or_throw(at_zero_ + inner_product(at.half_gradient, at.w) -
                               share_ * inner_product(moments_, at.w));
    }

    /// The projected gradient step from ahead_, halved until f lies under its quadratic bound.
    std::pair<Iterate, double> descend() {
        const double here = value(ahead_);
        for (;; lipschitz_ = finite_or_throw(2 * lipschitz_)) {
            Matrix<double> move = ahead_.w;
            add_scaled(move, -2 / lipschitz_, ahead_.half_gradient);
            project_on_l1_balls(move, problem_.radii);
            Iterate next = iterate_at(move);
            add_scaled(move, -1, ahead_.w);
            const double bound = here + 2 * inner_product(ahead_.half_gradient, move) +
                                 lipschitz_ / 2 * inner_product(move, move);
            const double there = value(next);
            if (there <= bound + descent_slack * (1 + here)) return {std::move(next), there};
        }
    }

    void advance(Iterate next) {
        const double t = (1 + std::sqrt(1 + 4 * t_ * t_)) / 2;
        ahead_ = std::exchange(best_, std::move(next));
        extrapolate(best_.w, (t_ - 1) / t, ahead_.w);
        extrapolate(best_.half_gradient, (t_ - 1) / t, ahead_.half_gradient);
        t_ = t;
    }

    const BallProblem& problem_;
    double share_;            // 1 / n
    Matrix<double> moments_;  // Xc' Yc
    double at_zero_;          // f(0)
    Matrix<double> q_;
    Iterate best_;
    Iterate ahead_;
    double t_ = 1;
    double lipschitz_ = 1;
};

}  // namespace

void project_on_l1_balls(Matrix<double>& w, std::span<const double> radii) {
    std::vector<double> cuts(w.cols());
    std::vector<double> magnitudes(w.rows());
    for (std::size_t j = 0; j < w.cols(); ++j) {
        for (std::size_t f = 0; f < w.rows(); ++f) magnitudes[f] = std::abs(w(f, j));
        cuts[j] = shrinkage(magnitudes, radii[j]);
    }
    for (std::size_t f = 0; f < w.rows(); ++f) {
        const std::span<double> row = w.row(f);
        for (std::size_t j = 0; j < row.size(); ++j) row[j] -= std::min(std::max(row[j], -cuts[j]), cuts[j]);
    }
}

BallFit minimise_in_balls(const BallProblem& problem, const BallOptions& options) {
    Nesterov solver(problem);
    std::vector<double> objectives;
    for (std::size_t round = 0;; ++round) {
        const CovariancePenalty penalty(solver.weights(), problem.alpha, problem.beta);
        objectives.push_back(solver.loss() + penalty.value());
        const bool converged = round > 0 && objectives[round - 1] - objectives[round] <=
                                                options.tolerance * objectives[round - 1];
        if (converged || round == options.max_rounds) {
            return {solver.weights(), penalty.correlations(), std::move(objectives), converged};
        }
        solver.run_round(penalty.metric());
    }
}

}  // namespace mdcbench
