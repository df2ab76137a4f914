#include "core/numeric/logistic/quasi_newton.hpp"

#include <array>
#include <utility>

#include "core/numeric/vectors.hpp"

namespace mdcbench {

void QuasiNewton::restart(Hessian estimate, bool keep_steps) {
    estimate_.emplace(std::move(estimate));
    scale_ = 1;
    std::vector<Pair> old = std::exchange(pairs_, {});
    if (!keep_steps) return;
    for (Pair& pair : old) add(std::move(pair.step), std::move(pair.change));
}

void QuasiNewton::add(std::vector<double> step, std::vector<double> change) {
    Pair pair{.step = std::move(step), .change = std::move(change)};
    pair.solved = estimate_->solve(pair.change);
    const double curvature = dot(pair.step, pair.change);
    const double estimated = dot(pair.solved, pair.change);
    // The objective is convex, so only rounding can make these small.
    if (!(estimated > 0 && curvature > 1e-10 * estimated)) return;
    scale_ = curvature / estimated;

    if (pairs_.size() == memory) {
        pairs_.erase(pairs_.begin());
        for (Pair& kept : pairs_) {
            kept.step_products.erase(kept.step_products.begin());
            kept.solved_products.erase(kept.solved_products.begin());
        }
    }
    pair.step_products.reserve(pairs_.size() + 1);
    pair.solved_products.reserve(pairs_.size() + 1);
    for (const Pair& earlier : pairs_) {
        pair.step_products.push_back(dot(earlier.step, pair.change));
        pair.solved_products.push_back(dot(earlier.solved, pair.change));
    }
    pair.step_products.push_back(curvature);
    pair.solved_products.push_back(estimated);
    for (const std::size_t j : shape().working_set()) {
        pair.working_step.push_back(pair.step[j]);
        pair.working_solved.push_back(pair.solved[j]);
    }
    pairs_.push_back(std::move(pair));
}

// With steps S, changes Y, H0 = scale * the estimate's inverse, R = the upper triangle of S'Y and D its
// diagonal:
//     u = R^-1 S'v,   t = R^-T ((D + Y'H0 Y) u - Y'H0 v),   H v = H0 v + S t - H0 Y u.
void QuasiNewton::correct(std::span<double> result, std::span<const double> v, Part step, Part solved) const {
    const std::size_t count = pairs_.size();
    std::array<double, memory> u{};
    std::array<double, memory> t{};
    for (std::size_t j = 0; j < count; ++j) {
        u[j] = dot(v, pairs_[j].*step);
        t[j] = -dot(v, pairs_[j].*solved);
    }
    for (std::size_t j = count; j-- > 0;) {
        u[j] /= pairs_[j].step_products[j];
        add_scaled(std::span(u).first(j), -u[j], pairs_[j].step_products);
    }
    for (std::size_t j = 0; j < count; ++j) {
        t[j] += dot(pairs_[j].solved_products, u);
        add_scaled(std::span(t).first(j), u[j], pairs_[j].solved_products);
    }
    for (double& entry : result) entry *= scale_;
    for (std::size_t j = 0; j < count; ++j) {
        const Pair& pair = pairs_[j];
        t[j] =
            u[j] + (scale_ * t[j] - dot(std::span(t).first(j), pair.step_products)) / pair.step_products[j];
        add_scaled(result, t[j], pair.*step);
        add_scaled(result, -scale_ * u[j], pair.*solved);
    }
}

std::vector<double> QuasiNewton::times(std::span<const double> v) const {
    std::vector<double> result = estimate_->solve(v);
    correct(result, v, &Pair::step, &Pair::solved);
    return result;
}

std::vector<double> QuasiNewton::times_on_working_set(std::span<const double> v) const {
    std::vector<double> result(v.size());
    for (std::size_t at = 0; at < v.size(); ++at) {
        if (v[at] != 0) add_scaled(result, v[at], estimate_->working_inverse().row(at));
    }
    correct(result, v, &Pair::working_step, &Pair::working_solved);
    return result;
}

}  // namespace mdcbench
