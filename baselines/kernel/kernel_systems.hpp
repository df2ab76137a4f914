#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "baselines/kernel/low_rank_kernel.hpp"
#include "core/numeric/conjugate_gradients.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/panel_cholesky.hpp"

namespace mdcbench {

/// Solves (G + s I) w = f, where each column of f has a shift s > 0 of its own.
///
/// With few rows, one Cholesky factor serves all, for a shift amid the others: conjugate gradients bridge the
/// difference by solves with that factor alone, to a residual of 1e-8.
///
/// With many rows, conjugate gradients multiply by G in single precision, to a residual of 1e-4 of f.
/// Their preconditioner is a LowRankKernel. A tiny shift takes it back to the factor.
class KernelSystems {
public:
    /// `kernel` is that of x, and must outlive this object. solves: how many will follow. Each makes a factor
    /// worth more rows.
    KernelSystems(const KernelRows& kernel, const Features& x, std::size_t solves, Context& context);

    /// start: a guess at the solution, or empty. Leaves a warning if it stops short.
    [[nodiscard]] Matrix<double> solve(const Matrix<double>& f, const std::vector<double>& shifts,
                                       const Matrix<double>& start = {});
    /// The W with G W + W S = F, for a positive definite S: such a system along each eigenvector of S.
    [[nodiscard]] Matrix<double> solve(const Matrix<double>& f, const SymmetricEigen& s);

private:
    /// Keeps the last factor if that is near enough to this shift.
    void factorise_for(double shift);
    [[nodiscard]] ColumnSolutions by_factor(const Matrix<double>& f, std::vector<double> shifts) const;
    [[nodiscard]] ColumnSolutions by_products(Matrix<double> f, const std::vector<double>& shifts,
                                              const Matrix<double>& start);

    const KernelRows& kernel_;
    Context& context_;
    std::optional<GaussianProduct> gaussian_;  // if there are many rows
    std::optional<LowRankKernel> low_rank_;
    double shift_ = 0;
    std::optional<PanelCholesky> factor_;  // of G + shift I
};

}  // namespace mdcbench
