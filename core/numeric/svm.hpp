#pragma once

#include <cstdint>
#include <span>

#include "mdcbench/features.hpp"
#include "mdcbench/targets.hpp"

// The Crammer-Singer multi-class SVM, with a constant 1 appended to x (LIBLINEAR's -s 4 -B 1):
//
//     minimise  sum_a |p_a|^2 / 2 + cost * sum_i max_a h_ia,    h_ia = [a != y_i] + p_a.x_i - p_{y_i}.x_i.
//
// In the dual, row i spreads a mass `cost` over the classes as beta_i, and
//
//     p_a = sum_i (cost [a = y_i] - beta_ia) x_i.
//
// A row's violation is its largest h_ia less its least h_ia that has mass. Rows are visited in random
// order, and each moves mass between those two classes. Settled rows are set aside for a while, but the
// solver stops only when a sweep over all rows finds no violation above the tolerance, as LIBLINEAR does.
// The weights are their mean over that last sweep: single steps make them jitter, which costs objective.

namespace mdcbench {

struct SvmSolverOptions {
    double cost = 1;
    double tolerance = 0.1;
    std::size_t max_sweeps = 5000;  ///< over all rows
    std::uint64_t seed = 0;
};

struct SvmFit {
    Matrix<double> weights;  ///< (d + 1) x K, with the constant's weights in the last row
    bool converged = true;
};

/// labels: one for each row of x, each below `classes`. A row's weight, if there are any, multiplies its
/// cost.
[[nodiscard]] SvmFit fit_svm(const Features& x, std::span<const ClassId> labels, std::size_t classes,
                             const SvmSolverOptions& options, std::span<const double> row_weights = {});

}  // namespace mdcbench
