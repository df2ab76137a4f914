#include "core/numeric/lbfgs.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>

#include "core/numeric/linear_algebra.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t remembered_steps = 5;
constexpr std::size_t stopping_window = 10;
constexpr double sufficient_decrease = 1e-4;  // of what the slope promises

/// The latest steps, and how each changed the gradient.
class InverseHessian {
public:
    void learn(Matrix<double> step, Matrix<double> change) {
        const double curvature = inner_product(step, change);
        const double ratio = curvature / inner_product(change, change);
        if (!(curvature > 0) || !std::isnormal(ratio)) return;  // round-off, at the minimum
        if (pairs_.size() == remembered_steps) pairs_.pop_front();
        pairs_.push_back({std::move(step), std::move(change), curvature});
        scale_ = ratio;
    }

    /// The two-loop recursion. Before anything is learned the result is at most 1 long.
    [[nodiscard]] Matrix<double> times(Matrix<double> v) const {
        std::vector<double> shares(pairs_.size());
        for (std::size_t k = pairs_.size(); k-- > 0;) {
            shares[k] = inner_product(pairs_[k].step, v) / pairs_[k].curvature;
            add_scaled(v, -shares[k], pairs_[k].change);
        }
        scale(v,
              pairs_.empty() ? 1 / std::max(1.0, std::sqrt(finite_or_throw(inner_product(v, v)))) : scale_);
        for (std::size_t k = 0; k < pairs_.size(); ++k) {
            add_scaled(v, shares[k] - inner_product(pairs_[k].change, v) / pairs_[k].curvature,
                       pairs_[k].step);
        }
        return v;
    }

private:
    struct Pair {
        Matrix<double> step;
        Matrix<double> change;
        double curvature;
    };
    std::deque<Pair> pairs_;
    double scale_ = 1;
};

struct Probe {
    Matrix<double> point;
    ValueAndGradient at;
};

/// Goes against `uphill`, halving the step until the value falls enough. There is no such step once
/// the fall that it promises is lost in round-off.
std::optional<Probe> backtrack(const SmoothFunction& function, const Probe& from,
                               const Matrix<double>& uphill) {
    const double value = from.at.value;
    const double slope = finite_or_throw(inner_product(from.at.gradient, uphill));
    for (double length = 1; value - length * slope < value; length /= 2) {
        Probe next{from.point};
        add_scaled(next.point, -length, uphill);
        next.at = function(next.point);
        if (next.at.value <= value - sufficient_decrease * length * slope) return next;
    }
    return std::nullopt;
}

Matrix<double> difference(const Matrix<double>& to, Matrix<double> from) {
    const std::span<double> values = from.values();
    std::transform(to.values().begin(), to.values().end(), values.begin(), values.begin(), std::minus<>());
    return from;
}

}  // namespace

Minimisation minimise_lbfgs(const SmoothFunction& function, Matrix<double> start,
                            const LbfgsOptions& options) {
    Probe here{std::move(start)};
    here.at = function(here.point);
    std::vector<double> objectives{here.at.value};
    InverseHessian inverse;
    bool converged = false;
    for (std::size_t done = 1; !converged && done <= options.max_iterations; ++done) {
        std::optional<Probe> next = backtrack(function, here, inverse.times(here.at.gradient));
        if (!next) return {std::move(here.point), std::move(objectives), true};
        inverse.learn(difference(next->point, std::move(here.point)),
                      difference(next->at.gradient, std::move(here.at.gradient)));
        here = std::move(*next);
        objectives.push_back(here.at.value);
        converged = done >= stopping_window &&
                    objectives[done - stopping_window] - here.at.value <= options.tolerance * here.at.value;
    }
    return {std::move(here.point), std::move(objectives), converged};
}

}  // namespace mdcbench
