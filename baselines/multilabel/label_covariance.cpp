#include "baselines/multilabel/label_covariance.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/products.hpp"

namespace mdcbench {

CovariancePenalty::CovariancePenalty(const Matrix<double>& w, double alpha, double beta)
    : alpha_(alpha), beta_(beta) {
    constexpr double eps = 1e-4;  // keeps Omega invertible
    const double squared_norm = finite_or_throw(inner_product(w, w));
    root_ = symmetric_eigen(multiply_transposed(w, w));
    for (double& value : root_.values) {
        value = std::sqrt(std::max(value, 0.0) + eps);
        trace_ += value;
    }
    value_ = finite_or_throw(alpha * squared_norm + beta * trace_ * trace_);
}

Matrix<double> CovariancePenalty::metric() const {
    return map_eigenvalues(root_,
                           [this](double value) { return finite_or_throw(alpha_ + beta_ * trace_ / value); });
}

Matrix<double> CovariancePenalty::correlations() const {
    const Matrix<double> omega = map_eigenvalues(root_, std::identity());
    Matrix<double> result(omega.rows(), omega.cols(), 1.0);
    for (std::size_t j = 0; j < omega.rows(); ++j) {
        for (std::size_t k = 0; k < j; ++k) {
            result(j, k) = result(k, j) = omega(j, k) / std::sqrt(omega(j, j) * omega(k, k));
        }
    }
    return result;
}

}  // namespace mdcbench
