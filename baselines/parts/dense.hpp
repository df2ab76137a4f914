#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/numeric/linear_algebra.hpp"

namespace mdcbench {

/// Gives `value` back, or throws std::runtime_error if a fit has overflowed into it.
double finite_or_throw(double value);

/// The sum of the entrywise products, in a fixed order.
[[nodiscard]] double inner_product(const Matrix<double>& a, const Matrix<double>& b);
/// a += factor * b.
void add_scaled(Matrix<double>& a, double factor, const Matrix<double>& b);
void add_to_diagonal(Matrix<double>& a, double value);
/// Adds factor * row to every row of `a`.
void add_to_rows(Matrix<double>& a, double factor, std::span<const double> row);

[[nodiscard]] std::vector<double> column_sums(const Matrix<double>& a);
/// For each column, the sum of the entrywise products.
[[nodiscard]] std::vector<double> column_products(const Matrix<double>& a, const Matrix<double>& b);

/// The decomposed matrix with `function` applied to each eigenvalue.
[[nodiscard]] Matrix<double> map_eigenvalues(const SymmetricEigen& eigen,
                                             const std::function<double(double)>& function);

}  // namespace mdcbench
