#pragma once

#include <cstddef>
#include <functional>

#include "mdcbench/matrix.hpp"

namespace mdcbench {

/// Multiplies each column by a symmetric positive definite matrix, which may be the column's own.
using ColumnMap = std::function<Matrix<double>(const Matrix<double>&)>;

struct ConjugateGradientOptions {
    double tolerance = 1e-12;  ///< of each column's residual, against its right side
    std::size_t max_steps = 5000;
    ColumnMap preconditioner;  ///< roughly the inverse; optional
};

struct ColumnSolutions {
    Matrix<double> x;
    bool converged = true;
};

/// Solves times(x) = b from x = 0. The columns advance in step, but none influences another.
[[nodiscard]] ColumnSolutions conjugate_gradients(const ColumnMap& times, const Matrix<double>& b,
                                                  const ConjugateGradientOptions& options);

}  // namespace mdcbench
