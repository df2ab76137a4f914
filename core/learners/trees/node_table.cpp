#include "core/learners/trees/node_table.hpp"

namespace mdcbench {

Matrix<Bin> bins_by_rows(const BinnedFeatures& x) {
    constexpr std::size_t widest = 128;  // a table takes every feature, and a split only a few
    const std::size_t width = x.columns.size();
    if (width > widest || x.rows * width < 4 * NodeTable::most_cells) return {};
    return x.by_rows(0, x.rows);
}

void NodeTable::fill(const BinnedFeatures& x, const Matrix<Bin>& by_rows, const ClassLabels& all,
                     std::span<const RowId> own) {
    rows.resize(own.size());
    std::iota(rows.begin(), rows.end(), RowId{0});
    labels.resize(own.size());
    std::ranges::transform(own, labels.begin(), [&](RowId row) { return all.of_row[row]; });
    columns.resize(x.columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
        columns[j].borders = x.columns[j].borders;
        columns[j].dense.resize(own.size());
    }
    constexpr std::size_t at_once = 32;
    for (std::size_t first = 0; first < own.size(); first += at_once) {
        const std::size_t last = std::min(first + at_once, own.size());
        for (std::size_t i = last; i < std::min(last + at_once, own.size()); ++i) {
            __builtin_prefetch(&by_rows.row(own[i]).front());
            __builtin_prefetch(&by_rows.row(own[i]).back());
        }
        for (std::size_t j = 0; j < columns.size(); ++j) {
            for (std::size_t i = first; i < last; ++i) columns[j].dense[i] = by_rows(own[i], j);
        }
    }
}

}  // namespace mdcbench
