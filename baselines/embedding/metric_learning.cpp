#include "baselines/embedding/metric_learning.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/products.hpp"

namespace mdcbench {

Matrix<double> own_scatter(Matrix<double> f, const Matrix<double>& z) {
    add_scaled(f, -1, z);
    Matrix<double> scatter = multiply_transposed(f, f);
    for (double& entry : scatter.values()) entry /= static_cast<double>(f.rows());
    return scatter;
}

NeighbourScatter::NeighbourScatter(const NeighbourLists& neighbours, const Matrix<double>& z)
    : k_(static_cast<double>(neighbours.cols())), sums_(z.rows(), z.cols()) {
    Matrix<double> weighted(z.rows(), z.cols());
    for (std::size_t i = 0; i < z.rows(); ++i) {
        for (const std::uint32_t n : neighbours.row(i)) {
            for (std::size_t c = 0; c < z.cols(); ++c) {
                sums_(i, c) += z(n, c);
                weighted(n, c) += z(n, c);
            }
        }
    }
    fixed_part_ = multiply_transposed(z, weighted);
}

Matrix<double> NeighbourScatter::of(const Matrix<double>& f) const {
    const Matrix<double> cross = multiply_transposed(f, sums_);
    Matrix<double> scatter = fixed_part_;
    add_scaled(scatter, k_, multiply_transposed(f, f));
    add_scaled(scatter, -1, cross);
    add_scaled(scatter, -1, transposed(cross));
    for (double& entry : scatter.values()) entry /= static_cast<double>(f.rows());
    return scatter;
}

Matrix<double> geometric_mean(const SymmetricEigen& a, double least_a, const Matrix<double>& b,
                              double least_b, double t) {
    const auto power = [](const SymmetricEigen& eigen, double exponent, double least) {
        return map_eigenvalues(eigen,
                               [=](double value) { return std::pow(std::max(value, least), exponent); });
    };
    const auto sandwich = [](const Matrix<double>& outer, const Matrix<double>& inner) {
        return multiply(multiply(outer, inner), outer);
    };
    const SymmetricEigen middle = symmetric_eigen(sandwich(power(a, 0.5, least_a), b));
    return sandwich(power(a, -0.5, least_a), power(middle, t, least_a * least_b));
}

}  // namespace mdcbench
