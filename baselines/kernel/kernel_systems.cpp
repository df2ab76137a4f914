#include "baselines/kernel/kernel_systems.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/numeric/convergence.hpp"
#include "core/numeric/products.hpp"
#include "core/support/limits.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_kernel_steps = 1000;

/// What the approximation leaves out of G acts as a further shift.
constexpr double left_out = 0.5;

/// With a smaller shift, conjugate gradients take longer than a factor, and single precision blurs the
/// system.
constexpr double least_iterated_shift = 0.05;

std::string kernel_on(std::size_t rows) {
    return "a kernel on " + std::to_string(rows) + " training rows";
}

}  // namespace

KernelSystems::KernelSystems(const KernelRows& kernel, const Features& x, std::size_t solves,
                             Context& context)
    : kernel_(kernel), context_(context) {
    const std::size_t m = kernel.size();
    if (m <= 3000 + 900 * std::min<std::size_t>(solves, 10)) return;
    std::vector<std::uint32_t> chosen(std::min<std::size_t>(m / 16, 1024));
    require_memory(2.0 * static_cast<double>(m * chosen.size() * sizeof(double)), kernel_on(m));
    for (std::size_t at = 0; at < chosen.size(); ++at)
        chosen[at] = static_cast<std::uint32_t>(at * m / chosen.size());
    constexpr double passes_per_solve = 20;
    nystrom_ = {
        {KernelStore::of(x, passes_per_solve * static_cast<double>(solves), context), x, kernel.gamma()},
        kernel.block(all_row_ids(m), chosen),
        kernel.block(chosen, chosen)};
    constexpr double jitter = 1e-3;  // chosen rows may be equal
    add_to_diagonal(nystrom_->corner, jitter);
    nystrom_->products = Matrix<double>(chosen.size(), chosen.size());
    constexpr std::size_t rows_in_cache = 384;
    for (std::size_t first = 0; first < m; first += rows_in_cache) {
        const Matrix<double> some = row_range(nystrom_->columns, first, std::min(rows_in_cache, m - first));
        add_scaled(nystrom_->products, 1, multiply_transposed(some, some));
    }
}

void KernelSystems::factorise_for(const std::vector<double>& shifts) {
    constexpr double near_enough = 4;
    const auto [least, most] = std::ranges::minmax(shifts);
    const double middle = least == most ? least : std::sqrt(least) * std::sqrt(most);
    if (nystrom_ && least < least_iterated_shift) {
        nystrom_.reset();
        factor_.reset();
    }
    if (!nystrom_) require_memory(PanelCholesky::bytes(kernel_.size()), kernel_on(kernel_.size()));
    if (factor_ && middle <= near_enough * shift_ && shift_ <= near_enough * middle) return;
    factor_.reset();  // so that two are never held
    shift_ = middle;
    const std::vector<std::uint32_t> all = all_row_ids(nystrom_ ? nystrom_->corner.rows() : kernel_.size());
    factor_ = PanelCholesky::of(all.size(), [&](std::size_t first, std::size_t count) {
        if (nystrom_) {
            Matrix<double> columns(all.size() - first, count);
            for (std::size_t i = first; i < all.size(); ++i) {
                for (std::size_t j = first; j < first + count; ++j)
                    columns(i - first, j - first) =
                        nystrom_->products(i, j) + (shift_ + left_out) * nystrom_->corner(i, j);
            }
            return columns;
        }
        Matrix<double> columns = kernel_.block(RowIds(all).subspan(first), RowIds(all).subspan(first, count));
        add_to_diagonal(columns, shift_);
        return columns;
    });
    if (!factor_)
        throw std::runtime_error(
            "the kernel matrix cannot be factorised; scale the features or raise the penalty");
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
                                           const Matrix<double>& start) const {
    const auto times = [&](const Matrix<double>& w) {
        Matrix<double> image = kernel_.times(nystrom_->gaussian, w);
        add_scaled_columns(image, shifts, w);
        return image;
    };
    // By Woodbury's identity, (C B^-1 C' + s I)^-1 is a multiple of I - C (C'C + s B)^-1 C'.
    const auto preconditioner = [&](Matrix<double> r) {
        add_scaled(r, -1,
                   multiply(nystrom_->columns, factor_->solve(multiply_transposed(nystrom_->columns, r))));
        return r;
    };
    double tolerance = 1e-4;
    if (!start.empty()) {
        const double whole = inner_product(f, f);
        add_scaled(f, -1, times(start));
        const double left = inner_product(f, f);
        if (left > 0) tolerance *= std::sqrt(whole / left);
    }
    ColumnSolutions solutions = conjugate_gradients(times, f, {tolerance, most_kernel_steps, preconditioner});
    if (!start.empty()) add_scaled(solutions.x, 1, start);
    return solutions;
}

Matrix<double> KernelSystems::solve(const Matrix<double>& f, const std::vector<double>& shifts,
                                    const Matrix<double>& start) {
    if (f.empty()) return f;
    factorise_for(shifts);
    ColumnSolutions solutions = nystrom_ ? by_products(f, shifts, start) : by_factor(f, shifts);
    if (!solutions.converged)
        warn_not_converged(context_, "a kernel regression stopped at its limit of steps",
                           "raise its penalty");
    return std::move(solutions.x);
}

Matrix<double> KernelSystems::solve(const Matrix<double>& f, const SymmetricEigen& s) {
    return multiply(solve(multiply(f, s.vectors), s.values), transposed(s.vectors));
}

}  // namespace mdcbench
