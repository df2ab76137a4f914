#pragma once

#include "core/numeric/linear_algebra.hpp"

namespace mdcbench {

/// The penalty of CMLFS and SLEF_ML on the d x l weights W,
///     alpha |W|^2 + beta tr(Omega^-1 (W'W + eps I)),        eps = 1e-4,
/// at the best label covariance Omega of trace 1, which is the square root of W'W + eps I divided by
/// its trace. It is smooth and convex in W.
class CovariancePenalty {
public:
    /// Throws std::runtime_error if it overflows.
    CovariancePenalty(const Matrix<double>& w, double alpha, double beta);

    [[nodiscard]] double value() const { return value_; }
    /// Q = alpha I + beta Omega^-1. The penalty's gradient is 2 W Q.
    [[nodiscard]] Matrix<double> metric() const;
    /// Omega scaled to a unit diagonal.
    [[nodiscard]] Matrix<double> correlations() const;

private:
    double alpha_;
    double beta_;
    SymmetricEigen root_;  // of W'W + eps I
    double trace_ = 0;
    double value_ = 0;
};

}  // namespace mdcbench
