#include "baselines/parts/dense.hpp"

#include <cmath>
#include <stdexcept>

#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"

namespace mdcbench {

double finite_or_throw(double value) {
    if (std::isfinite(value)) return value;
    throw std::runtime_error("the fit overflowed; scale the features or use less extreme parameters");
}

double inner_product(const Matrix<double>& a, const Matrix<double>& b) {
    return dot(a.values(), b.values());
}

void add_scaled(Matrix<double>& a, double factor, const Matrix<double>& b) {
    add_scaled(a.values(), factor, b.values());
}

void add_to_diagonal(Matrix<double>& a, double value) {
    for (std::size_t i = 0; i < a.rows(); ++i) a(i, i) += value;
}

void add_to_rows(Matrix<double>& a, double factor, std::span<const double> row) {
    for (std::size_t i = 0; i < a.rows(); ++i) add_scaled(a.row(i), factor, row);
}

std::vector<double> column_sums(const Matrix<double>& a) {
    std::vector<double> sums(a.cols());
    for (std::size_t i = 0; i < a.rows(); ++i) add_scaled(sums, 1, a.row(i));
    return sums;
}

std::vector<double> column_products(const Matrix<double>& a, const Matrix<double>& b) {
    std::vector<double> sums(a.cols());
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += a(i, j) * b(i, j);
    }
    return sums;
}

Matrix<double> map_eigenvalues(const SymmetricEigen& eigen, const std::function<double(double)>& function) {
    Matrix<double> scaled = transposed(eigen.vectors);
    for (std::size_t c = 0; c < scaled.rows(); ++c) {
        const double value = function(eigen.values[c]);
        for (double& entry : scaled.row(c)) entry *= value;
    }
    return multiply(eigen.vectors, scaled);
}

}  // namespace mdcbench
