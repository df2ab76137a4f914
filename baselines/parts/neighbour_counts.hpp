#pragma once

#include "baselines/parts/joint_classes.hpp"
#include "core/sfam/training_rows.hpp"

namespace mdcbench {

/// The columns of neighbour_counts that belong to the dimensions of a set, and their number.
[[nodiscard]] Features counts_of_set(const Matrix<double>& counts, const DimensionSet& set,
                                     const ClassColumns& columns);
[[nodiscard]] std::size_t classes_of_set(const DimensionSet& set, const ClassColumns& columns);

}  // namespace mdcbench
