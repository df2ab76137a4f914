#include "core/numeric/gram/gaussian_product.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/linear_algebra.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t tile_height = 256;
constexpr std::size_t tile_width = 128;
constexpr std::size_t tile_size = tile_height * tile_width;

}  // namespace

GaussianProduct::GaussianProduct(const Features& x, double gamma, Context& context)
    : kernel_(KernelStore::of(x, 0, context), x, gamma),
      rows_(all_row_ids(x.rows())),
      tiles_across_((x.rows() + tile_width - 1) / tile_width),
      held_(KernelStore::room_for((x.rows() + tile_height - 1) / tile_height * tiles_across_ * tile_size)) {
    if (!held_) return;
    parallel_chunks(rows_.size(), tile_height, [&](std::size_t first, std::size_t /*last*/) {
        for (std::size_t j = 0; j < rows_.size(); j += tile_width)
            compute_tile(first, j, held_tile(first, j));
    });
}

void GaussianProduct::compute_tile(std::size_t row, std::size_t column, float* tile) const {
    constexpr float cutoff = 30;  // beyond it lies only round-off
    const RowIds rows = RowIds(rows_).subspan(row, std::min(tile_height, rows_.size() - row));
    const RowIds columns = RowIds(rows_).subspan(column, std::min(tile_width, rows_.size() - column));
    if (columns.size() < tile_width) std::fill_n(tile, tile_size, 0.0F);
    kernel_.compute(rows, columns, false, {tile, tile_width});
    product_kernels<float>().gaussian(tile, rows.size() * tile_width, kernel_.gamma_, cutoff);
}

float* GaussianProduct::held_tile(std::size_t row, std::size_t column) const {
    return held_.get() + (row / tile_height * tiles_across_ + column / tile_width) * tile_size;
}

Matrix<double> GaussianProduct::times(const Matrix<double>& w) const {
    const ProductKernels<float>& simd = product_kernels<float>();
    const std::size_t stride = simd.padded(w.cols());
    // Columns of length 1 stay clear of the ends of single precision.
    std::vector<double> lengths = column_products(w, w);
    for (double& length : lengths) length = length > 0 ? std::sqrt(length) : 1;
    AlignedVector<float> right(w.rows() * stride);
    for (std::size_t i = 0; i < w.rows(); ++i) {
        for (std::size_t c = 0; c < w.cols(); ++c)
            right[i * stride + c] = static_cast<float>(w(i, c) / lengths[c]);
    }
    Matrix<double> result(w.rows(), w.cols());
    parallel_chunks(w.rows(), tile_height, [&](std::size_t first, std::size_t last) {
        AlignedVector<float> computed(held_ ? 0 : tile_size);
        AlignedVector<float> sums((last - first) * stride);
        for (std::size_t j = 0; j < w.rows(); j += tile_width) {
            if (!held_) compute_tile(first, j, computed.data());
            simd.dense({sums.data(), stride}, {held_ ? held_tile(first, j) : computed.data(), tile_width, 1},
                       {right.data() + j * stride, stride}, last - first, std::min(tile_width, w.rows() - j),
                       stride);
        }
        for (std::size_t i = first; i < last; ++i) {
            for (std::size_t c = 0; c < w.cols(); ++c)
                result(i, c) = lengths[c] * sums[(i - first) * stride + c];
        }
    });
    return result;
}

}  // namespace mdcbench
