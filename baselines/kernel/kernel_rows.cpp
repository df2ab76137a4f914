#include "baselines/kernel/kernel_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numeric/aligned.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/sparse.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// How many training rows are made dense at a time.
constexpr std::size_t kernel_block = 128;

std::vector<double> first_dense_row(const Features& x) {
    if (x.dense() == nullptr) return {};
    return {x.dense()->row(0).begin(), x.dense()->row(0).end()};
}

Features moved_to(std::span<const double> origin, const Features& x) {
    if (origin.empty()) return x;
    Matrix<double> values = x.to_dense();
    add_to_rows(values, -1, origin);
    return Features(std::move(values));
}

Features listed_rows(const Features& x, RowIds rows) {
    return x.select_rows(std::vector<std::size_t>(rows.begin(), rows.end()));
}

}  // namespace

double kernel_width(const Features& x) {
    const std::size_t m = std::min<std::size_t>(x.rows(), 2000);
    std::vector<double> distances;
    for (std::size_t first = 0; first < m; first += kernel_block) {
        const Matrix<double> squares = squared_distances(
            row_range(x, first, m - first), row_range(x, first, std::min(kernel_block, m - first)));
        for (std::size_t i = 0; i < squares.rows(); ++i) {
            for (const double square : squares.row(i).first(std::min(i, squares.cols())))
                distances.push_back(std::sqrt(square));
        }
    }
    if (distances.size() < 2) return 1;
    const auto count = static_cast<double>(distances.size());
    const double mean = std::accumulate(distances.begin(), distances.end(), 0.0) / count;
    double sum = 0;
    for (const double distance : distances) sum += (distance - mean) * (distance - mean);
    const double deviation = finite_or_throw(std::sqrt(sum / (count - 1)));
    constexpr double round_off = 1e-9;
    return deviation > round_off * mean ? deviation : 1;
}

KernelRows::KernelRows(KernelForm form, std::vector<double> origin, Features rows, double sigma)
    : form_(form), origin_(std::move(origin)), rows_(std::move(rows)), sigma_(sigma) {}

KernelRows::KernelRows(const Features& x, KernelForm form)
    : form_(form), origin_(first_dense_row(x)), rows_(moved_to(origin_, x)), sigma_(kernel_width(rows_)) {}

KernelRows KernelRows::load(ArchiveReader& archive, const Shape& shape, KernelForm form) {
    std::vector<double> origin = archive.read_vector<double>();
    Features rows = archive.read_features();
    const double sigma = archive.read_number();
    ArchiveReader::require((origin.empty() || origin.size() == shape.features) && all_finite(origin) &&
                               rows.cols() == shape.features && sigma > 0,
                           "the kernel");
    return {form, std::move(origin), std::move(rows), sigma};
}

void KernelRows::save(ArchiveWriter& archive) const {
    archive.write_vector(origin_);
    archive.write_features(rows_);
    archive.write_number(sigma_);
}

Matrix<double> KernelRows::load_weights(ArchiveReader& archive, std::size_t columns) const {
    Matrix<double> weights = archive.read_matrix<double>();
    ArchiveReader::require(weights.rows() == size() && weights.cols() == columns, "the kernel's weights");
    return weights;
}

Matrix<double> KernelRows::against(RowIds rows, const Features& x, const Points<double>& points,
                                   RowIds columns) const {
    constexpr std::size_t rows_per_task = 256;
    constexpr double cutoff = 60;  // beyond it lie only round-off, and slow subnormal numbers
    const std::size_t stride = Points<double>::padded(columns.size());
    Matrix<double> values(rows.size(), columns.size());
    parallel_chunks(rows.size(), rows_per_task, [&](std::size_t first, std::size_t last) {
        AlignedVector<double> some((last - first) * stride);
        points_.distances(rows.subspan(first, last - first), points, columns, {some.data(), stride});
        product_kernels<double>().gaussian(some.data(), some.size(), gamma(), cutoff);
        for (std::size_t i = first; i < last; ++i)
            std::copy_n(some.data() + (i - first) * stride, columns.size(), values.row(i).begin());
    });
    if (form_ == KernelForm::half_linear) {
        add_scaled(values, 1, row_products(listed_rows(rows_, rows), listed_rows(x, columns)));
        scale(values, 0.5);
    }
    return values;
}

std::vector<double> KernelRows::diagonal() const {
    std::vector<double> entries = squared_norms(rows_);
    for (double& entry : entries) entry = form_ == KernelForm::half_linear ? (entry + 1) / 2 : 1;
    return entries;
}

Matrix<double> KernelRows::block(RowIds rows, RowIds columns) const {
    return against(rows, rows_, points_, columns);
}

Matrix<double> KernelRows::times(const GaussianProduct& gaussian, const Matrix<double>& w) const {
    Matrix<double> product = gaussian.times(w);
    if (form_ == KernelForm::half_linear) {
        add_scaled(product, 1, multiply(rows_, multiply_transposed(rows_, w)));
        scale(product, 0.5);
    }
    return product;
}

Matrix<double> KernelRows::expand(const Features& x, const Matrix<double>& weights) const {
    const Features queries = moved_to(origin_, x);
    const Points<double> points(queries, centre_);
    const std::vector<std::uint32_t> all = all_row_ids(std::max(size(), x.rows()));
    Matrix<double> sums(x.rows(), weights.cols());
    parallel_chunks(sums.empty() ? 0 : x.rows(), kernel_block, [&](std::size_t first, std::size_t last) {
        const Matrix<double> values =
            against({all.data(), size()}, queries, points, {&all[first], last - first});
        std::ranges::copy(multiply_transposed(values, weights).values(), sums.row(first).begin());
    });
    return sums;
}

}  // namespace mdcbench
