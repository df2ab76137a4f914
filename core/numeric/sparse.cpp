#include "core/numeric/sparse.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/numeric/random.hpp"

namespace mdcbench {

std::uint64_t row_hash(const Features& x, std::size_t i, std::uint64_t seed) {
    x.for_each_nonzero(i, [&](std::size_t j, double value) {
        seed = derive_seed(seed + j, std::bit_cast<std::uint64_t>(value));
    });
    return seed;
}

Features to_sparse(const Features& x) {
    if (x.sparse() != nullptr) return x;
    SparseRows rows{.cols = x.cols()};
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x.for_each_nonzero(i, [&](std::size_t j, double value) { add_entry(rows, j, value); });
        end_row(rows);
    }
    return Features(std::move(rows));
}

std::vector<std::uint32_t> all_row_ids(std::size_t count) {
    std::vector<std::uint32_t> ids(count);
    std::iota(ids.begin(), ids.end(), 0U);
    return ids;
}

Features row_range(const Features& x, std::size_t first, std::size_t count) {
    std::vector<std::size_t> rows(count);
    std::iota(rows.begin(), rows.end(), first);
    return x.select_rows(rows);
}

double largest_magnitude(const Features& x) {
    double largest = 0;
    for (const double value : x.sparse() != nullptr ? x.sparse()->values : x.dense()->values())
        largest = std::max(largest, std::abs(value));
    return largest;
}

std::size_t nonzero_count(const Features& x) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < x.rows(); ++i) x.for_each_nonzero(i, [&](std::size_t, double) { ++count; });
    return count;
}

std::vector<std::size_t> column_counts(const Features& x) {
    std::vector<std::size_t> counts(x.cols());
    for (std::size_t i = 0; i < x.rows(); ++i)
        x.for_each_nonzero(i, [&](std::size_t j, double) { ++counts[j]; });
    return counts;
}

SparseRows sparse_columns(const Features& x) {
    SparseRows result{.cols = x.rows()};
    for (const std::size_t count : column_counts(x)) result.starts.push_back(result.starts.back() + count);
    result.columns.resize(result.starts.back());
    result.values.resize(result.starts.back());
    std::vector<std::size_t> next = result.starts;
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x.for_each_nonzero(i, [&](std::size_t j, double value) {
            result.columns[next[j]] = static_cast<std::uint32_t>(i);
            result.values[next[j]++] = value;
        });
    }
    return result;
}

}  // namespace mdcbench
