#include "core/numeric/gram/kernel_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t entries_at_once = 1U << 15U;  // so many distances stay in the cache until they are used

Features columns_from(const Features& x, std::size_t first) {
    Matrix<double> columns(x.rows(), x.cols() - first);
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x.for_each_nonzero(i, [&](std::size_t j, double value) {
            if (j >= first) columns(i, j - first) = value;
        });
    }
    return Features(std::move(columns));
}

}  // namespace

KernelMatrix::KernelMatrix(std::shared_ptr<const KernelStore> store, const Features& inputs, double gamma)
    : store_(std::move(store)) {
    if (const std::size_t shared = store_->points().dimensions(); inputs.cols() > shared) {
        const Features columns = columns_from(inputs, shared);
        appended_.emplace(columns, centre_of(columns));
    }
    // Round-off moves the exponent by about 2e-7 of gamma * reach.
    constexpr double widest_exponent = 256;
    constexpr double within_range = 1e20;
    const double reach = store_->points().reach() + (appended_ ? appended_->reach() : 0);
    is_precise_ = gamma * reach > widest_exponent || std::max(reach, gamma) > within_range ||
                  (gamma > 0 && gamma < 1 / within_range);
    if (is_precise_ || gamma == 0) doubles_.emplace(inputs, centre_of(inputs));
    if (gamma == 0) linear_inputs_ = inputs;
    if (!is_precise_) held_ = store_->held();
    if (is_precise_ && gamma > 0) precise_factor_ = gamma;
    gamma_ = static_cast<float>(gamma / precise_factor_);
}

bool KernelMatrix::reads(std::size_t columns) const {
    return held_.data != nullptr && (columns < Points<float>::panel_width || store_->is_quicker_to_read());
}

void KernelMatrix::compute(RowIds rows, RowIds columns, bool will_read, Rows<float> out) const {
    if (is_precise_) {
        const std::size_t stride = Points<double>::padded(columns.size());
        AlignedVector<double> squares(rows.size() * stride);
        doubles_->distances(rows, *doubles_, columns, {squares.data(), stride});
        for (std::size_t k = 0; k < rows.size(); ++k) {
            for (std::size_t j = 0; j < columns.size(); ++j)
                out.data[k * out.stride + j] = static_cast<float>(precise_factor_ * squares[k * stride + j]);
        }
        return;
    }
    if (!will_read) store_->points().distances(rows, store_->points(), columns, out);
    if (appended_) appended_->distances(rows, *appended_, columns, out, !will_read);
}

void KernelMatrix::read(std::size_t row, RowIds columns, float* out) const {
    // Plain loads are quicker than the gather instructions of most CPUs.
    const float* held = held_.data + row * held_.stride;
    if (appended_) {
        for (const std::uint32_t column : columns) *out++ += held[column];
    } else {
        for (const std::uint32_t column : columns) *out++ = held[column];
    }
}

void KernelMatrix::add_rows(RowIds rows, std::span<const double> factors, RowIds columns,
                            std::span<double> sums) const {
    if (gamma_ == 0) return doubles_->add_half_squares(rows, factors, columns, sums);
    constexpr std::size_t widest = 1024;
    constexpr std::size_t entries_per_task = 1U << 18U;
    // A packed panel should serve many rows, and held distances be read in long runs.
    const bool will_read = reads(columns.size());
    const std::size_t width = !will_read ? Points<float>::panel_width : appended_ ? widest / 4 : widest;
    const std::size_t height = entries_at_once / width;
    const std::size_t chunk = (1 + entries_per_task / (1 + rows.size() * widest)) * widest;
    parallel_chunks(columns.size(), chunk, [&](std::size_t first, std::size_t last) {
        thread_local AlignedVector<float> squares(entries_at_once);
        alignas(64) std::array<double, widest> own_sums{};
        for (std::size_t j = first; j < last; j += width) {
            const RowIds own = columns.subspan(j, std::min(width, last - j));
            std::copy_n(&sums[j], own.size(), own_sums.begin());
            for (std::size_t k = 0; k < rows.size(); k += height) {
                const RowIds some = rows.subspan(k, std::min(height, rows.size() - k));
                compute(some, own, will_read, {squares.data(), width});
                for (std::size_t at = 0; will_read && at < some.size(); ++at)
                    read(some[at], own, &squares[at * width]);
                kernels().add_dissimilarities({squares.data(), width}, factors.subspan(k, some.size()),
                                              Points<float>::padded(own.size()), gamma_, own_sums.data());
            }
            std::copy_n(own_sums.begin(), own.size(), &sums[j]);
        }
    });
}

void CompactCopy::open(RowIds rows) {
    if (std::ranges::equal(rows, rows_)) return;
    rows_.assign(rows.begin(), rows.end());
    reads_ = source_.reads(rows.size());
    stride_ = Points<float>::padded(rows.size()) + 16;  // an odd number of cache lines spreads over the cache
    values_.resize(std::max(values_.size(), rows.size() * stride_));
    is_finished_.assign(rows.size(), 0);
    source_.compute(rows, rows, reads_, {values_.data(), stride_});
}

void CompactCopy::finish(std::size_t at) {
    float* row = &values_[at * stride_];
    std::fill(row + rows_.size(), row + width(), 0.0F);
    if (reads_) source_.read(rows_[at], rows_, row);
    kernels().dissimilarities(row, width(), source_.gamma_);
    is_finished_[at] = 1;
}

}  // namespace mdcbench
