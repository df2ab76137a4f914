#include "core/numeric/logistic/hessian.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/linear_algebra.hpp"

namespace mdcbench {
namespace {

/// SFAM's columns are collinear, and single-precision sums blur that: a little damping restores
/// a positive definite matrix.
Cholesky factorise(const HessianShape& shape, const Matrix<double>& cross, double ridge, double bias_ridge) {
    constexpr double least_damping = 2e-6;
    constexpr double least_curvature = 1e-8;
    const std::size_t smooth = shape.crossed.size() - shape.working;
    double damping = least_damping;
    for (int attempt = 0; attempt < 7; ++attempt, damping *= 10) {
        Matrix<double> damped = cross;
        for (std::size_t at = 0; at < damped.rows(); ++at) {
            const double penalty = at == 0 ? bias_ridge : at < smooth ? ridge : 0;
            damped(at, at) += damping * damped(at, at) + least_curvature + penalty;
        }
        if (std::optional<Cholesky> factor = Cholesky::of(std::move(damped))) return std::move(*factor);
    }
    throw std::overflow_error("the features are too large for logistic regression; rescale them");
}

}  // namespace

Hessian::Hessian(HessianShape shape, const Moments& moments, double ridge, double bias_ridge)
    : shape_(std::move(shape)), means_(shape_.diagonal), inverse_spreads_(shape_.diagonal) {
    const Cholesky factor = factorise(shape_, moments.cross, ridge, bias_ridge);
    triangle_ = factor.triangle();
    working_inverse_ = factor.trailing_inverse(shape_.working);
    for (std::size_t j = 1; j <= shape_.diagonal; ++j) {
        const double mean = moments.sums[j] / (moments.sums[0] + bias_ridge);
        means_[j - 1] = mean;
        inverse_spreads_[j - 1] = 1 / (std::max(0.0, moments.squares[j] - mean * moments.sums[j]) + ridge);
    }
}

std::vector<double> Hessian::solve(std::span<const double> v) const {
    std::vector<double> part(shape_.crossed.size());
    for (std::size_t at = 0; at < part.size(); ++at) part[at] = v[shape_.crossed[at]];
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

}  // namespace mdcbench
