#include "core/numeric/logistic/quasi_newton.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {
namespace {

/// SFAM's columns are collinear, and single-precision sums blur that: a little damping restores
/// a positive definite matrix.
Cholesky factorise(const HessianShape& shape, const Matrix<double>& cross, const LogisticOptions& options) {
    constexpr double least_damping = 2e-6;
    constexpr double least_curvature = 1e-8;
    const std::size_t smooth = shape.crossed.size() - shape.working;
    double damping = least_damping;
    for (int attempt = 0; attempt < 7; ++attempt, damping *= 10) {
        Matrix<double> damped = cross;
        for (std::size_t at = 0; at < damped.rows(); ++at) {
            const double penalty = at == 0 ? options.bias_ridge : at < smooth ? options.ridge : 0;
            damped(at, at) += damping * damped(at, at) + least_curvature + penalty;
        }
        if (std::optional<Cholesky> factor = Cholesky::of(std::move(damped))) return std::move(*factor);
    }
    throw std::overflow_error("the features are too large for logistic regression; rescale them");
}

}  // namespace

Hessian::Hessian(HessianShape shape, const Moments& moments, const LogisticOptions& options)
    : shape_(std::move(shape)), means_(shape_.diagonal), inverse_spreads_(shape_.diagonal) {
    const Cholesky factor = factorise(shape_, moments.cross, options);
    triangle_ = factor.triangle();
    working_inverse_ = factor.trailing_inverse(shape_.working);
    for (std::size_t j = 1; j <= shape_.diagonal; ++j) {
        const double mean = moments.sums[j] / (moments.sums[0] + options.bias_ridge);
        means_[j - 1] = mean;
        inverse_spreads_[j - 1] =
            1 / (std::max(0.0, moments.squares[j] - mean * moments.sums[j]) + options.ridge);
    }
}

std::vector<double> Hessian::solve(std::span<const double> v) const {
    std::vector<double> part = mapped(shape_.crossed, [&](std::size_t j) { return v[j]; });
    kernels().substitute(triangle_.data(), part);
    std::vector<double> result(v.size());
    for (std::size_t at = 0; at < part.size(); ++at) result[shape_.crossed[at]] = part[at];
    // Centring is a change of variables that moves the bias by mean_j for each unit of variable j.
    double shift = 0;
    for (std::size_t at = 0; at < means_.size(); ++at) {
        result[at + 1] = (v[at + 1] - means_[at] * v[0]) * inverse_spreads_[at];
        shift += means_[at] * result[at + 1];
    }
    result[0] -= shift;
    return result;
}

void QuasiNewton::restart(Hessian estimate, bool keep_steps) {
    estimate_.emplace(std::move(estimate));
    scale_ = 1;
    std::vector<Pair> old = std::exchange(pairs_, {});
    if (!keep_steps) return;
    for (Pair& pair : old) add(std::move(pair.step), std::move(pair.change));
}

QuasiNewton::ByPair<const double*> QuasiNewton::vectors(Part step, Part solved) const {
    ByPair<const double*> listed{};
    for (std::size_t j = 0; j < pairs_.size(); ++j) {
        listed[2 * j] = (pairs_[j].*step).data();
        listed[2 * j + 1] = (pairs_[j].*solved).data();
    }
    return listed;
}

QuasiNewton::ByPair<double> QuasiNewton::products(std::span<const double> v,
                                                  const ByPair<const double*>& with) const {
    ByPair<double> found{};
    kernels().dots(v, std::span(with).first(2 * pairs_.size()), found.data());
    return found;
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
            std::shift_left(kept.step_products.begin(), kept.step_products.end(), 1);
            std::shift_left(kept.solved_products.begin(), kept.solved_products.end(), 1);
        }
    }
    const ByPair<double> earlier = products(pair.change, vectors(&Pair::step, &Pair::solved));
    for (std::size_t j = 0; j < pairs_.size(); ++j) {
        pair.step_products[j] = earlier[2 * j];
        pair.solved_products[j] = earlier[2 * j + 1];
    }
    pair.step_products[pairs_.size()] = curvature;
    pair.solved_products[pairs_.size()] = estimated;
    pair.working_step = mapped(shape().working_set(), [&](std::size_t j) { return pair.step[j]; });
    pair.working_solved = mapped(shape().working_set(), [&](std::size_t j) { return pair.solved[j]; });
    pairs_.reserve(memory);
    pairs_.push_back(std::move(pair));
}

// With steps S, changes Y, H0 = scale * the estimate's inverse, R = the upper triangle of S'Y and D its
// diagonal:
//     u = R^-1 S'v,   t = R^-T ((D + Y'H0 Y) u - Y'H0 v),   H v = H0 v + S t - H0 Y u.
void QuasiNewton::correct(std::span<double> result, std::span<const double> v,
                          const ByPair<const double*>& with) const {
    const std::size_t count = pairs_.size();
    std::array<double, memory> u{};
    std::array<double, memory> t{};
    const ByPair<double> along = products(v, with);
    for (std::size_t j = 0; j < count; ++j) {
        u[j] = along[2 * j];
        t[j] = -along[2 * j + 1];
    }
    for (std::size_t j = count; j-- > 0;) {
        u[j] /= pairs_[j].step_products[j];
        add_scaled(std::span(u).first(j), -u[j], pairs_[j].step_products);
    }
    for (std::size_t j = 0; j < count; ++j) {
        t[j] += dot(std::span(u).first(j + 1), pairs_[j].solved_products);
        add_scaled(std::span(t).first(j), u[j], pairs_[j].solved_products);
    }
    ByPair<double> factors{};
    for (std::size_t j = 0; j < count; ++j) {
        const Pair& pair = pairs_[j];
        t[j] =
            u[j] + (scale_ * t[j] - dot(std::span(t).first(j), pair.step_products)) / pair.step_products[j];
        factors[2 * j] = t[j];
        factors[2 * j + 1] = -scale_ * u[j];
    }
    for (double& entry : result) entry *= scale_;
    kernels().add_multiples(result, factors.data(), std::span(with).first(2 * count));
}

std::vector<double> QuasiNewton::times(std::span<const double> v) const {
    std::vector<double> result = estimate_->solve(v);
    correct(result, v, vectors(&Pair::step, &Pair::solved));
    return result;
}

std::vector<double> QuasiNewton::times_on_working_set(std::span<const double> v) const {
    std::vector<double> result(v.size());
    for (std::size_t at = 0; at < v.size(); ++at) {
        if (v[at] != 0) add_scaled(result, v[at], estimate_->working_inverse().row(at));
    }
    correct(result, v, vectors(&Pair::working_step, &Pair::working_solved));
    return result;
}

}  // namespace mdcbench
