#pragma once

#include "mdcbench/features.hpp"
#include "mdcbench/matrix.hpp"

// Matrix products in double precision, on the best vector instructions of the CPU at hand. A row of
// multiply's result depends on that row of its left side alone, and nothing on the thread count.

namespace mdcbench {

/// a b, for a: n x d and b: d x l.
[[nodiscard]] Matrix<double> multiply(const Matrix<double>& a, const Matrix<double>& b);
[[nodiscard]] Matrix<double> multiply(const Features& a, const Matrix<double>& b);

/// a' b, for a: n x d and b: n x l.
[[nodiscard]] Matrix<double> multiply_transposed(const Matrix<double>& a, const Matrix<double>& b);
[[nodiscard]] Matrix<double> multiply_transposed(const Features& a, const Matrix<double>& b);

[[nodiscard]] Matrix<double> transposed(const Matrix<double>& a);

}  // namespace mdcbench
