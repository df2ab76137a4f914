#pragma once

#include <vector>

#include "mdcbench/features.hpp"

namespace mdcbench {

/// Appends an entry to the row that is being built. Its columns must rise.
inline void add_entry(SparseRows& rows, std::size_t column, double value) {
    rows.columns.push_back(static_cast<std::uint32_t>(column));
    rows.values.push_back(value);
}
inline void end_row(SparseRows& rows) {
    rows.starts.push_back(rows.values.size());
}

/// Equal for rows with equal numbers, however they are stored.
[[nodiscard]] std::uint64_t row_hash(const Features& x, std::size_t i, std::uint64_t seed = 0);

/// The same numbers in sparse storage.
[[nodiscard]] Features to_sparse(const Features& x);

/// 0 to count - 1.
[[nodiscard]] std::vector<std::uint32_t> all_row_ids(std::size_t count);

/// The rows `first` to `first + count - 1`, in the same kind of storage.
[[nodiscard]] Features row_range(const Features& x, std::size_t first, std::size_t count);

[[nodiscard]] double largest_magnitude(const Features& x);

[[nodiscard]] std::size_t nonzero_count(const Features& x);

/// The number of non-zero entries in each column.
[[nodiscard]] std::vector<std::size_t> column_counts(const Features& x);

/// x', so that row j of the result lists the non-zero entries of column j.
[[nodiscard]] SparseRows sparse_columns(const Features& x);

/// x with change(column, value) in place of each value. It must keep 0 as 0.
template <typename Change>
[[nodiscard]] Features with_values(const Features& x, const Change& change) {
    if (x.sparse() != nullptr) {
        SparseRows rows = *x.sparse();
        for (std::size_t e = 0; e < rows.values.size(); ++e)
            rows.values[e] = change(rows.columns[e], rows.values[e]);
        return Features(std::move(rows));
    }
    Matrix<double> rows = *x.dense();
    for (std::size_t i = 0; i < rows.rows(); ++i) {
        for (std::size_t j = 0; j < rows.cols(); ++j) rows(i, j) = change(j, rows(i, j));
    }
    return Features(std::move(rows));
}

}  // namespace mdcbench
