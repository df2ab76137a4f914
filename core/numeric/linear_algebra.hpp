#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "mdcbench/features.hpp"
#include "mdcbench/matrix.hpp"

// The only place that includes Eigen, whose headers are slow to compile and to lint.

namespace mdcbench {

/// Gives `value` back, or throws std::runtime_error if a fit has overflowed into it.
double finite_or_throw(double value);

/// a += factor * b.
void add_scaled(Matrix<double>& a, double factor, const Matrix<double>& b);
/// a += b diag(factors).
void add_scaled_columns(Matrix<double>& a, std::span<const double> factors, const Matrix<double>& b);
void scale(Matrix<double>& a, double factor);
void add_to_diagonal(Matrix<double>& a, double value);
/// Adds factor * row to every row of `a`.
void add_to_rows(Matrix<double>& a, double factor, std::span<const double> row);
/// The rows `first` to `first + count - 1`.
[[nodiscard]] Matrix<double> row_range(const Matrix<double>& a, std::size_t first, std::size_t count);
/// The largest absolute difference between two entries in the same place.
[[nodiscard]] double largest_change(const Matrix<double>& a, const Matrix<double>& b);

// These three add in a fixed order. That of Eigen's own reductions depends on the instruction set.

/// The sum of the entrywise products.
[[nodiscard]] double inner_product(const Matrix<double>& a, const Matrix<double>& b);
[[nodiscard]] std::vector<double> column_sums(const Matrix<double>& a);
/// For each column, the sum of the entrywise products.
[[nodiscard]] std::vector<double> column_products(const Matrix<double>& a, const Matrix<double>& b);

/// The factorisation A = L L' of a symmetric positive definite matrix.
class Cholesky {
public:
    /// Reads the lower triangle of `a`. Empty if `a` is not positive definite to working precision.
    [[nodiscard]] static std::optional<Cholesky> of(Matrix<double> a);

    /// L as Kernels::substitute takes it, which is the quick way to solve for one short vector.
    [[nodiscard]] std::vector<double> triangle() const;
    /// A^-1 b.
    [[nodiscard]] Matrix<double> solve(Matrix<double> b) const;
    /// The last `size` rows and columns of A^-1.
    [[nodiscard]] Matrix<double> trailing_inverse(std::size_t size) const;
    /// L^-1.
    [[nodiscard]] Matrix<double> inverse_factor() const;

private:
    explicit Cholesky(Matrix<double> factor) : factor_(std::move(factor)) {}
    Matrix<double> factor_;
};

/// The map from b to (A A' + shift I)^-1 b, by a sparse Cholesky factor. That is cheap if the rows of A fall
/// into many groups that share few columns.
[[nodiscard]] std::function<Matrix<double>(Matrix<double>)> shifted_gram_inverse(const Features& a,
                                                                                 double shift);

/// A = vectors diag(values) vectors', with increasing values and the eigenvectors in columns.
struct SymmetricEigen {
    std::vector<double> values;
    Matrix<double> vectors;
};

/// Decomposes (a + a') / 2. Throws std::runtime_error if that fails, as on a non-finite entry.
[[nodiscard]] SymmetricEigen symmetric_eigen(const Matrix<double>& a);

/// A = basis T basis', with an orthogonal basis and a tridiagonal T. It solves with A + s I for many s as
/// cheaply as eigenvalues would, and costs a fraction of them.
struct Tridiagonal {
    std::vector<double> diagonal;
    std::vector<double> beside;  ///< entry i joins i and i + 1
    Matrix<double> basis;
};

/// `a` must be symmetric, and have a row.
[[nodiscard]] Tridiagonal tridiagonalised(const Matrix<double>& a);

/// The decomposed matrix with `function` applied to each eigenvalue.
[[nodiscard]] Matrix<double> map_eigenvalues(const SymmetricEigen& eigen,
                                             const std::function<double(double)>& function);

}  // namespace mdcbench
