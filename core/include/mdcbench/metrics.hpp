#pragma once

#include "mdcbench/export.hpp"
#include "mdcbench/matrix.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

// truth, predicted: n x q classes. Each throws std::invalid_argument if the shapes differ or are empty.

/// The share of the n * q classes that are right.
[[nodiscard]] MDCBENCH_API double hamming_score(const Matrix<ClassId>& truth,
                                                const Matrix<ClassId>& predicted);
/// The share of rows with no wrong dimension.
[[nodiscard]] MDCBENCH_API double exact_match(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted);
/// The share of rows with at most one wrong dimension.
[[nodiscard]] MDCBENCH_API double sub_exact_match(const Matrix<ClassId>& truth,
                                                  const Matrix<ClassId>& predicted);

}  // namespace mdcbench
