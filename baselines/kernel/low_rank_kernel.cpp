#include "baselines/kernel/low_rank_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/limits.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t pivots_at_once = 240;

/// Distinct rows, each drawn in proportion to its weight.
std::vector<std::size_t> drawn_pivots(const std::vector<double>& weights, Random& random) {
    std::vector<double> waits(weights.size());
    for (std::size_t i = 0; i < waits.size(); ++i)
        waits[i] = -std::log1p(-random.uniform()) / std::max(weights[i], 1e-12);
    std::vector<std::size_t> rows = all_rows(waits.size());
    std::ranges::stable_sort(rows, {}, [&](std::size_t i) { return waits[i]; });
    rows.resize(pivots_at_once);
    return rows;
}

}  // namespace

LowRankKernel::LowRankKernel(const KernelRows& kernel) {
    const std::size_t m = kernel.size();
    const std::size_t rank = pivots_at_once * std::clamp<std::size_t>(m / 12 / pivots_at_once, 1, 8);
    require_memory(static_cast<double>(m * (rank + 2 * pivots_at_once) * sizeof(double)), kernel.name());
    products_ = Matrix<double>(rank, rank);
    std::vector<double> unexplained = kernel.diagonal();
    const double jitter = 1e-6 * std::ranges::max(unexplained);  // pivots may be equal rows
    Random random(0);
    for (std::size_t first = 0; first < rank; first += pivots_at_once) {
        const std::vector<std::size_t> pivots = drawn_pivots(unexplained, random);
        Matrix<double> columns =
            kernel.block(all_row_ids(m), std::vector<std::uint32_t>(pivots.begin(), pivots.end()));
        for (const Matrix<double>& panel : panels_)
            add_scaled(columns, -1, multiply(panel, transposed(panel.select_rows(pivots))));
        Matrix<double> corner = columns.select_rows(pivots);
        add_to_diagonal(corner, jitter);
        const Matrix<double>& added = panels_.emplace_back(
            multiply(columns, transposed(factor_or_throw(Cholesky::of(corner)).inverse_factor())));
        for (std::size_t i = 0; i < m; ++i) unexplained[i] -= dot(added.row(i), added.row(i));
        for (std::size_t p = 0; p < panels_.size(); ++p) {
            const Matrix<double> block = multiply_transposed(added, panels_[p]);
            for (std::size_t i = 0; i < pivots_at_once; ++i)
                std::ranges::copy(block.row(i), &products_(first + i, p * pivots_at_once));
        }
    }
    left_out_ = std::accumulate(unexplained.begin(), unexplained.end(), 0.0) / static_cast<double>(m);
}

void LowRankKernel::shift_by(double shift) {
    if (factor_ && shift == shift_) return;
    // What V V' leaves out of G acts as a further shift.
    Matrix<double> shifted = products_;
    add_to_diagonal(shifted, shift + left_out_);
    factor_ = factor_or_throw(Cholesky::of(std::move(shifted)));
    shift_ = shift;
}

Matrix<double> LowRankKernel::precondition(Matrix<double> r) const {
    // By Woodbury's identity, (V V' + s I)^-1 is a multiple of I - V (V'V + s I)^-1 V'.
    Matrix<double> parts(products_.rows(), r.cols());
    for (std::size_t p = 0; p < panels_.size(); ++p)
        std::ranges::copy(multiply_transposed(panels_[p], r).values(), &parts(p * pivots_at_once, 0));
    parts = factor_.value().solve(std::move(parts));
    for (std::size_t p = 0; p < panels_.size(); ++p)
        add_scaled(r, -1, multiply(panels_[p], row_range(parts, p * pivots_at_once, pivots_at_once)));
    return r;
}

}  // namespace mdcbench
