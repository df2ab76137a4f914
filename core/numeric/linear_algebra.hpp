#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mdcbench/matrix.hpp"

// The only place that includes Eigen, whose headers are slow to compile and to lint.

namespace mdcbench {

/// The factorisation A = L L' of a symmetric positive definite matrix.
class Cholesky {
public:
    /// Reads the lower triangle of `a`. Empty if `a` is not positive definite to working precision.
    [[nodiscard]] static std::optional<Cholesky> of(Matrix<double> a);

    /// Replaces v by A^-1 v.
    void solve(std::span<double> v) const;
    /// A^-1 b.
    [[nodiscard]] Matrix<double> solve(Matrix<double> b) const;
    /// The last `size` rows and columns of A^-1.
    [[nodiscard]] Matrix<double> trailing_inverse(std::size_t size) const;

private:
    explicit Cholesky(Matrix<double> factor) : factor_(std::move(factor)) {}
    Matrix<double> factor_;
};

/// A = vectors diag(values) vectors', with rising values and the eigenvectors in columns.
struct SymmetricEigen {
    std::vector<double> values;
    Matrix<double> vectors;
};

/// Decomposes (a + a') / 2. Throws std::runtime_error if that fails, as on a non-finite entry.
[[nodiscard]] SymmetricEigen symmetric_eigen(const Matrix<double>& a);

}  // namespace mdcbench
