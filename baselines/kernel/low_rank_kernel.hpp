#pragma once

#include <optional>
#include <vector>

#include "baselines/kernel/kernel_rows.hpp"
#include "core/numeric/linear_algebra.hpp"

namespace mdcbench {

/// An approximation V V' of the kernel matrix G, by randomly pivoted Cholesky (Chen, Epperly, Tropp and
/// Webber, 2022): each further column is drawn in proportion to what is still unexplained of its diagonal
/// entry. Columns spread evenly over the rows would miss the rare kinds of row.
class LowRankKernel {
public:
    explicit LowRankKernel(const KernelRows& kernel);

    void shift_by(double shift);
    /// Roughly a multiple of (G + shift I)^-1 r, for the shift that was last given.
    [[nodiscard]] Matrix<double> precondition(Matrix<double> r) const;

private:
    std::vector<Matrix<double>> panels_;  // the columns of V
    Matrix<double> products_;             // the lower triangle of V'V
    double left_out_ = 0;                 // the mean of the diagonal of G - V V'
    double shift_ = 0;
    std::optional<Cholesky> factor_;  // of V'V + (shift + left out) I
};

}  // namespace mdcbench
