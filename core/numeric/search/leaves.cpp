#include "core/numeric/search/leaves.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/numeric/sparse.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

using RowList = std::span<std::uint32_t>;

Matrix<float> centred(const Features& x, const Centring& centring) {
    Matrix<float> points(x.rows(), x.cols());
    std::vector<float> origin(x.cols());
    for (std::size_t j = 0; j < x.cols(); ++j)
        origin[j] = static_cast<float>(-centring.centre[j] * centring.scale);
    parallel_chunks(x.rows(), 2048, [&](std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i) {
            std::ranges::copy(origin, points.row(i).begin());
            x.for_each_nonzero(i, [&](std::size_t j, double value) {
                points(i, j) = static_cast<float>((value - centring.centre[j]) * centring.scale);
            });
        }
    });
    return points;
}

/// Reorders `rows` into two parts and returns the size of the first.
std::size_t cut(const Matrix<float>& points, RowList rows) {
    if (points.cols() == 0) return rows.size() / 2;
    constexpr std::size_t sampled = 64;
    const std::size_t step = std::max<std::size_t>(1, rows.size() / sampled);
    std::vector<float> sums(points.cols());
    std::vector<float> squares(points.cols());
    float count = 0;
    for (std::size_t at = 0; at < rows.size(); at += step, count += 1) {
        const std::span<const float> point = points.row(rows[at]);
        for (std::size_t j = 0; j < point.size(); ++j) {
            sums[j] += point[j];
            squares[j] += point[j] * point[j];
        }
    }
    for (std::size_t j = 0; j < sums.size(); ++j) squares[j] -= sums[j] * sums[j] / count;
    const auto j =
        static_cast<std::size_t>(std::max_element(squares.begin(), squares.end()) - squares.begin());
    const float mean = sums[j] / count;
    const auto value = [&](std::uint32_t i) { return points(i, j); };
    const auto middle =
        std::partition(rows.begin(), rows.end(), [&](std::uint32_t i) { return value(i) < mean; });
    const auto below = static_cast<std::size_t>(middle - rows.begin());

    // A gap at the mean, as in a one-hot column, is worth cutting at. Without one, full leaves are worth
    // more.
    const float half_gap = std::sqrt(std::abs(squares[j]) / count) / 16;
    const bool gap =
        std::ranges::none_of(rows, [&](std::uint32_t i) { return std::abs(value(i) - mean) <= half_gap; });
    const std::size_t least = std::max<std::size_t>(Leaf::capacity / 4, rows.size() / 32);
    std::size_t first = std::clamp(below, least, rows.size() - least);
    if (!gap) {
        const std::size_t leaves = (first + Leaf::capacity / 2) / Leaf::capacity;
        first = std::clamp<std::size_t>(leaves, 1, (rows.size() - 1) / Leaf::capacity) * Leaf::capacity;
    }
    if (first != below) {
        std::nth_element(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(first), rows.end(),
                         [&](std::uint32_t a, std::uint32_t b) { return value(a) < value(b); });
    }
    return first;
}

Leaf make_leaf(const Matrix<float>& points, RowList rows, float error) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::size_t d = points.cols();
    const std::size_t width = (rows.size() + 15) / 16 * 16;
    Leaf leaf{.rows = {rows.begin(), rows.end()},
              .low = std::vector<float>(d, infinity),
              .high = std::vector<float>(d, -infinity),
              .coordinates = AlignedVector<float>(std::max<std::size_t>(d, 1) * width),  // never null
              .offsets = AlignedVector<float>(width, -infinity)};
    leaf.norms.resize(rows.size());
    for (std::size_t r = 0; r < rows.size(); ++r) {
        const std::span<const float> point = points.row(rows[r]);
        for (std::size_t j = 0; j < d; ++j) leaf.coordinates[j * width + r] = point[j];
        for (std::size_t j = 0; j < d; ++j) {
            leaf.low[j] = std::min(leaf.low[j], point[j]);
            leaf.high[j] = std::max(leaf.high[j], point[j]);
        }
    }
    for (std::size_t j = 0; j < d; ++j) {
        const float* column = &leaf.coordinates[j * width];
        for (std::size_t r = 0; r < rows.size(); ++r) leaf.norms[r] += column[r] * column[r];
    }
    for (std::size_t r = 0; r < rows.size(); ++r) leaf.offsets[r] = -(1 - error) * leaf.norms[r] / 2;
    leaf.largest_norm = *std::max_element(leaf.norms.begin(), leaf.norms.end());
    return leaf;
}

}  // namespace

Centring Centring::around(const Features& reference, const Features& queries) {
    const std::size_t d = reference.cols();
    Centring centring{.centre = std::vector<double>(d), .error = static_cast<float>(d + 16) * 0x1p-22F};
    const double share = 1 / static_cast<double>(reference.rows());
    for (std::size_t i = 0; i < reference.rows(); ++i) {
        reference.for_each_nonzero(i,
                                   [&](std::size_t j, double value) { centring.centre[j] += value * share; });
    }
    // The zeros count too, so the centre bounds the reach; a looser scale costs no precision.
    double reach = std::numeric_limits<float>::min();
    for (const double middle : centring.centre) reach = std::max(reach, std::abs(middle));
    const double largest = std::max(largest_magnitude(reference), largest_magnitude(queries));
    centring.scale = std::ldexp(1.0, -std::ilogb(std::max(reach, largest)) - 2);
    return centring;
}

bool Centring::holds(const Features& x) const {
    return largest_magnitude(x) * scale < 0x1p20;
}

std::vector<Leaf> split_into_leaves(const Features& x, const Centring& centring) {
    const Matrix<float> points = centred(x, centring);
    std::vector<std::uint32_t> order = all_row_ids(x.rows());
    std::vector<RowList> pending{order};
    std::vector<RowList> parts;
    while (!pending.empty()) {
        const RowList rows = pending.back();
        pending.pop_back();
        if (rows.size() <= Leaf::capacity) {
            parts.push_back(rows);
            continue;
        }
        const std::size_t first = cut(points, rows);
        pending.push_back(rows.first(first));
        pending.push_back(rows.subspan(first));
    }
    std::vector<Leaf> leaves(parts.size());
    parallel_chunks(parts.size(), 32, [&](std::size_t first, std::size_t last) {
        for (std::size_t at = first; at < last; ++at)
            leaves[at] = make_leaf(points, parts[at], centring.error);
    });
    return leaves;
}

}  // namespace mdcbench
