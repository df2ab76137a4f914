#include "baselines/kernel/kernel_systems.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/convergence.hpp"
#include "core/numeric/products.hpp"
#include "core/support/limits.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_kernel_steps = 1000;

/// With a smaller shift, conjugate gradients take longer than a factor, and single precision blurs the
/// system.
constexpr double least_iterated_shift = 0.05;

double middle_shift(const std::vector<double>& shifts) {
    const auto [least, most] = std::ranges::minmax(shifts);
    return least == most ? least : std::sqrt(least) * std::sqrt(most);
}

}  // namespace

KernelSystems::KernelSystems(const KernelRows& kernel, const Features& x, std::size_t solves,
                             Context& context)
    : kernel_(kernel), context_(context) {
    const std::size_t most_rows_to_factorise = 2400 + 1500 * std::min<std::size_t>(solves, 10);
    if (kernel.size() > most_rows_to_factorise) gaussian_.emplace(x, kernel.gamma(), context);
}

void KernelSystems::factorise_for(double shift) {
    constexpr double near_enough = 4;
    if (factor_ && shift <= near_enough * shift_ && shift_ <= near_enough * shift) return;
    require_memory(PanelCholesky::bytes(kernel_.size()), kernel_.name());
    factor_.reset();  // so that no two are ever held
    low_rank_.reset();
    gaussian_.reset();
    shift_ = shift;
    const std::vector<std::uint32_t> all = all_row_ids(kernel_.size());
    factor_ = factor_or_throw(PanelCholesky::of(all.size(), [&](std::size_t first, std::size_t count) {
        Matrix<double> columns = kernel_.block(RowIds(all).subspan(first), RowIds(all).subspan(first, count));
        add_to_diagonal(columns, shift_);
        return columns;
    }));
}

ColumnSolutions KernelSystems::by_factor(const Matrix<double>& f, std::vector<double> shifts) const {
    // With A = G + shift I, each system is (I + (s - shift) A^-1) w = A^-1 f.
    for (double& gap : shifts) gap -= shift_;
    if (std::ranges::count(shifts, 0) == std::ssize(shifts)) return {factor_->solve(f)};
    const auto times = [&](Matrix<double> w) {
        add_scaled_columns(w, shifts, factor_->solve(w));
        return w;
    };
    return conjugate_gradients(times, factor_->solve(f), {.tolerance = 1e-8, .max_steps = most_kernel_steps});
}

ColumnSolutions KernelSystems::by_products(Matrix<double> f, const std::vector<double>& shifts,
                                           const Matrix<double>& start) {
    const auto times = [&](const Matrix<double>& w) {
        Matrix<double> image = kernel_.times(*gaussian_, w);
        add_scaled_columns(image, shifts, w);
        return image;
    };
    if (!low_rank_) low_rank_.emplace(kernel_);
    double tolerance = 1e-4;
    if (!start.empty()) {
        const double whole = inner_product(f, f);
        add_scaled(f, -1, times(start));
        const double left = inner_product(f, f);
        if (left > 0) tolerance *= std::sqrt(whole / left);
    }
    low_rank_->shift_by(middle_shift(shifts));
    const auto precondition = [&](const Matrix<double>& r) { return low_rank_->precondition(r); };
    ColumnSolutions solutions = conjugate_gradients(times, f, {tolerance, most_kernel_steps, precondition});
    if (!start.empty()) add_scaled(solutions.x, 1, start);
    return solutions;
}

Matrix<double> KernelSystems::solve(const Matrix<double>& f, const std::vector<double>& shifts,
                                    const Matrix<double>& start) {
    if (f.empty()) return f;
    if (!gaussian_ || std::ranges::min(shifts) < least_iterated_shift) factorise_for(middle_shift(shifts));
    ColumnSolutions solutions = gaussian_ ? by_products(f, shifts, start) : by_factor(f, shifts);
    if (!solutions.converged)
        warn_not_converged(context_, "a kernel regression stopped at its limit of steps",
                           "raise its penalty");
    return std::move(solutions.x);
}

Matrix<double> KernelSystems::solve(const Matrix<double>& f, const SymmetricEigen& s) {
    return multiply(solve(multiply(f, s.vectors), s.values), transposed(s.vectors));
}

}  // namespace mdcbench
