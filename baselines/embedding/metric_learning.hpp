#pragma once

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/neighbours.hpp"

// gMML and DLEM learn a metric on their outputs, under which the outputs f_i of a row lie near its targets
// z_i and far from its neighbours' targets.

namespace mdcbench {

/// The mean over rows of (f_i - z_i)(f_i - z_i)'.
[[nodiscard]] Matrix<double> own_scatter(Matrix<double> f, const Matrix<double>& z);

/// The mean over rows of sum_n (f_i - z_n)(f_i - z_n)', where n runs over the row's neighbours. With
/// c_i the sum of those z_n, that is k F'F - F'C - C'F + sum_n (times n is a neighbour) z_n z_n'.
class NeighbourScatter {
public:
    NeighbourScatter(const NeighbourLists& neighbours, const Matrix<double>& z);

    [[nodiscard]] Matrix<double> of(const Matrix<double>& f) const;

private:
    double k_;
    Matrix<double> sums_;
    Matrix<double> fixed_part_;
};

/// The weighted geometric mean A^(-1/2) (A^(1/2) B A^(1/2))^t A^(-1/2) of A^-1 and B. An eigenvalue of A
/// below `least_a`, or of B below `least_b`, is round-off.
[[nodiscard]] Matrix<double> geometric_mean(const SymmetricEigen& a, double least_a, const Matrix<double>& b,
                                            double least_b, double t);

}  // namespace mdcbench
