#pragma once

#include <vector>

#include "core/numeric/neighbours.hpp"
#include "mdcbench/context.hpp"

namespace mdcbench {

/// The weights, of sum 1 and any sign, with which k neighbours best make up a row, given their k x d
/// differences from it: P 1 / (1'P 1), for the pseudo-inverse P of D D'. Neighbours that equal the row share
/// all the weight.
[[nodiscard]] std::vector<double> reconstruction_weights(const Matrix<double>& differences);

/// The F that minimises |F - S F|^2 + lambda |F - Z|^2, where row i of S has those weights for the neighbours
/// of row i of x. Leaves a warning if conjugate gradients stop short of it.
[[nodiscard]] Matrix<double> smoothed(const Matrix<double>& z, const Features& x,
                                      const NeighbourLists& neighbours, double lambda, Context& context);

}  // namespace mdcbench
