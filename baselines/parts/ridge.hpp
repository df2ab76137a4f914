#pragma once

#include <optional>
#include <span>

#include "baselines/parts/regression_design.hpp"
#include "mdcbench/context.hpp"

namespace mdcbench {

/// Solves (D'D + p I) w = b for many b, each with a penalty p > 0 of its own, by conjugate gradients
/// to a relative residual of 1e-12. A narrow design is preconditioned by the Cholesky factor for a
/// middle penalty, which makes equal penalties a direct solve. A wide one never forms D'D, so its
/// memory and the cost of a step are linear in the non-zeros.
class RidgeSolver {
public:
    /// `design` must outlive the solver. Above `narrow_limit` columns it counts as wide.
    explicit RidgeSolver(const RegressionDesign& design, std::size_t narrow_limit = 1024);

    /// b: cols x l, and l penalties. Leaves a warning if it stops short.
    [[nodiscard]] Matrix<double> solve(const Matrix<double>& b, std::span<const double> penalties,
                                       Context& context) const;
    /// The same penalty for each column.
    [[nodiscard]] Matrix<double> solve(const Matrix<double>& b, double penalty, Context& context) const;

    /// D'D w, by the cheaper route.
    [[nodiscard]] Matrix<double> gram_times(const Matrix<double>& w) const;

private:
    const RegressionDesign& design_;
    std::optional<Matrix<double>> gram_;
};

}  // namespace mdcbench
