#include "baselines/multilabel/covariance_solver.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "baselines/parts/dense.hpp"
#include "core/numeric/products.hpp"

namespace mdcbench {
namespace {

constexpr double covariance_floor = 1e-4;  // eps, which keeps Omega invertible
constexpr std::size_t steps_per_round = 30;
constexpr double descent_slack = 1e-12;  // relative; lets round-off pass the backtracking test

/// Omega at its minimiser for W: the square root of W'W + eps I, divided by its trace.
class LabelCovariance {
public:
    explicit LabelCovariance(const Matrix<double>& w) : root_(symmetric_eigen(multiply_transposed(w, w))) {
        for (double& value : root_.values) {
            value = std::sqrt(std::max(value, 0.0) + covariance_floor);
            trace_ += value;
        }
    }

    /// tr(Omega^-1 (W'W + eps I)).
    [[nodiscard]] double cost() const { return trace_ * trace_; }

    [[nodiscard]] Matrix<double> penalty(double alpha, double beta) const {
        return map_eigenvalues(root_, [&](double value) { return alpha + beta * trace_ / value; });
    }

    [[nodiscard]] Matrix<double> correlations() const {
        const Matrix<double> omega = map_eigenvalues(root_, [](double value) { return value; });
        Matrix<double> result(omega.rows(), omega.cols(), 1.0);
        for (std::size_t j = 0; j < omega.rows(); ++j) {
            for (std::size_t k = 0; k < j; ++k) {
                result(j, k) = result(k, j) = omega(j, k) / std::sqrt(omega(j, j) * omega(k, k));
            }
        }
        return result;
    }

private:
    SymmetricEigen root_;
    double trace_ = 0;
};

/// Weights with their two products. Both are linear, so an extrapolated point needs no new ones.
struct Iterate {
    Matrix<double> w;
    Matrix<double> scores;     // D w
    Matrix<double> penalised;  // w Q
};

/// behind = ahead + momentum * (ahead - behind).
void extrapolate(const Matrix<double>& ahead, double momentum, Matrix<double>& behind) {
    const std::span<const double> from = ahead.values();
    const std::span<double> to = behind.values();
    for (std::size_t at = 0; at < to.size(); ++at) to[at] = from[at] + momentum * (from[at] - to[at]);
}

/// Minimises f(W) = loss(D W) + <W Q, W>. Its momentum and step size outlast a change of Q.
class Nesterov {
public:
    Nesterov(const CovarianceProblem& problem, Matrix<double> start)
        : problem_(problem), slopes_(problem.design.rows(), start.cols()) {
        best_.scores = problem.design.times(start);
        best_.w = std::move(start);
        ahead_ = best_;
    }

    [[nodiscard]] const Matrix<double>& weights() const { return best_.w; }
    [[nodiscard]] double loss() const { return problem_.loss(best_.scores, nullptr); }

    void run_round(const Matrix<double>& q) {
        best_.penalised = multiply(best_.w, q);
        ahead_.penalised = multiply(ahead_.w, q);
        best_value_ = value(best_, nullptr);
        lipschitz_ /= 2;
        for (std::size_t step = 0; step < steps_per_round; ++step) {
            auto [next, next_value] = descend(q);
            if (next_value <= best_value_) {
                advance(std::move(next), next_value);
            } else {
                ahead_ = best_;
                t_ = 1;
            }
        }
    }

private:
    double value(const Iterate& at, Matrix<double>* slopes) const {
        const double f = problem_.loss(at.scores, slopes) + inner_product(at.penalised, at.w);
        if (std::isfinite(f) && std::isfinite(lipschitz_)) return f;
        throw std::runtime_error("the objective overflowed; scale the features or use smaller penalties");
    }

    /// The projected gradient step from ahead_, halved until f lies under its quadratic bound.
    std::pair<Iterate, double> descend(const Matrix<double>& q) {
        const double here = value(ahead_, &slopes_);
        Matrix<double> gradient = problem_.design.transposed_times(slopes_);
        add_scaled(gradient, 2, ahead_.penalised);
        for (;; lipschitz_ *= 2) {
            Iterate next{.w = ahead_.w};
            add_scaled(next.w, -1 / lipschitz_, gradient);
            if (problem_.project) problem_.project(next.w);
            next.scores = problem_.design.times(next.w);
            next.penalised = multiply(next.w, q);
            const double there = value(next, nullptr);

            move_ = next.w;
            add_scaled(move_, -1, ahead_.w);
            const double bound =
                here + inner_product(gradient, move_) + lipschitz_ / 2 * inner_product(move_, move_);
            if (there <= bound + descent_slack * (1 + here)) return {std::move(next), there};
        }
    }

    void advance(Iterate next, double next_value) {
        const double t = (1 + std::sqrt(1 + 4 * t_ * t_)) / 2;
        ahead_ = std::exchange(best_, std::move(next));
        for (const auto part : {&Iterate::w, &Iterate::scores, &Iterate::penalised}) {
            extrapolate(best_.*part, (t_ - 1) / t, ahead_.*part);
        }
        best_value_ = next_value;
        t_ = t;
    }

    const CovarianceProblem& problem_;
    Iterate best_;
    Iterate ahead_;
    Matrix<double> slopes_;  // the gradient of the loss at ahead_.scores
    Matrix<double> move_;
    double best_value_ = 0;
    double t_ = 1;
    double lipschitz_ = 1;
};

}  // namespace

CovarianceFit minimise_with_covariance(const CovarianceProblem& problem, Matrix<double> start,
                                       const CovarianceStop& stop, Context& context) {
    Nesterov solver(problem, std::move(start));
    std::vector<double> objectives;
    for (std::size_t round = 0;; ++round) {
        const Matrix<double>& w = solver.weights();
        const LabelCovariance omega(w);
        Matrix<double> q = omega.penalty(problem.alpha, problem.beta);
        objectives.push_back(solver.loss() + problem.alpha * inner_product(w, w) +
                             problem.beta * omega.cost());
        const bool converged =
            round > 0 && objectives[round - 1] - objectives[round] <= stop.tolerance * objectives[round - 1];
        if (converged || round == stop.max_rounds) {
            if (!converged) {
                context.warn("the solver stopped at its limit of " + std::to_string(round) +
                             " rounds; raise max_rounds");
            }
            return {w, std::move(q), omega.correlations(), std::move(objectives)};
        }
        solver.run_round(q);
    }
}

}  // namespace mdcbench
