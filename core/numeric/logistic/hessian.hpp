#pragma once

#include <span>
#include <vector>

#include "core/numeric/logistic/design.hpp"

namespace mdcbench {

/// Which variables a Hessian covers, and how.
struct HessianShape {
    /// Covered in full: the bias first, and the working set of lasso variables last.
    std::vector<std::size_t> crossed;
    std::size_t working = 0;
    /// On wide data, the variables 1 to `diagonal` are taken as uncorrelated once centred.
    std::size_t diagonal = 0;

    [[nodiscard]] std::span<const std::size_t> working_set() const {
        return std::span(crossed).last(working);
    }
};

/// An estimate of the smooth part's Hessian, factorised. Variables outside its shape stay where they are.
class Hessian {
public:
    Hessian(HessianShape shape, const Moments& moments, double ridge, double bias_ridge);

    [[nodiscard]] const HessianShape& shape() const { return shape_; }
    /// The inverse times v.
    [[nodiscard]] std::vector<double> solve(std::span<const double> v) const;
    /// The inverse's block on the working set.
    [[nodiscard]] const Matrix<double>& working_inverse() const { return working_inverse_; }

private:
    HessianShape shape_;
    std::vector<double> means_;
    std::vector<double> inverse_spreads_;
    std::vector<double> triangle_;  // of the Cholesky factor
    Matrix<double> working_inverse_;
};

}  // namespace mdcbench
