#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "mdcbench/archive.hpp"
#include "mdcbench/features.hpp"

// Trees see each feature as a bin number, so that finding a split is counting, not sorting.

namespace mdcbench {

using Bin = std::uint16_t;
using RowId = std::uint32_t;
inline constexpr std::size_t most_bins = 1024;

struct BinOptions {
    std::size_t bins = most_bins;  ///< for one feature, at most
    std::size_t least_rows = 1;    ///< in a bin, roughly, unless the feature has few distinct values
};

/// The borders between the bins of each feature. A value on a border is in the lower bin.
class BinBorders {
public:
    /// Bins of about equal frequency, with borders midway between values of x. A row counts as often as its
    /// weight says, if there are `weights`.
    BinBorders(const Features& x, const BinOptions& options, std::span<const double> weights = {});
    [[nodiscard]] static BinBorders load(ArchiveReader& archive, std::size_t features);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] std::size_t features() const { return borders_.size(); }
    [[nodiscard]] std::size_t bins(std::size_t feature) const { return borders_[feature].size() + 1; }
    [[nodiscard]] std::span<const double> of(std::size_t feature) const { return borders_[feature]; }
    /// Keeps only the upper borders of the listed bins, which are sorted and distinct.
    void keep(std::size_t feature, std::span<const Bin> bins);

private:
    BinBorders() = default;
    std::vector<std::vector<double>> borders_;
};

/// One feature's bins, as a number for every row, as a list of the rows outside the bin of 0, or both.
struct BinnedColumn {
    struct Entry {
        RowId row;
        Bin bin;
    };

    std::span<const double> borders;
    Bin zero = 0;                ///< the bin of the value 0
    bool listed = false;         ///< whether `entries` is kept
    std::vector<Entry> entries;  ///< by increasing row
    std::vector<Bin> dense;      ///< empty for a rare feature of sparse data
    /// In place of `dense`, unless the feature is very rare: a bit for each row, which is set for the
    /// entries.
    std::vector<std::uint64_t> marks;

    [[nodiscard]] std::size_t bins() const { return borders.size() + 1; }
    [[nodiscard]] Bin bin(double value) const;
    [[nodiscard]] bool marked(RowId row) const { return (marks[row / 64] >> (row % 64) & 1U) != 0; }
    /// The bin whose upper border is nearest to the middle of the gap between bins `low` and `high`.
    [[nodiscard]] Bin midway(Bin low, Bin high) const {
        return nearest_border(low, high, std::midpoint(borders[low], borders[high - 1U]));
    }
    /// The same for the point that lies `share` of the way across the gap.
    [[nodiscard]] Bin border_along(Bin low, Bin high, double share) const {
        return nearest_border(low, high, std::lerp(borders[low], borders[high - 1U], share));
    }
    [[nodiscard]] Bin nearest_border(Bin low, Bin high, double value) const;

    /// Calls visit(i, bin of rows[i]) for each i in turn. The rows must be sorted.
    template <typename Visit>
    void for_rows(std::span<const RowId> rows, Visit&& visit) const {
        if (!dense.empty()) {
            const Bin* const bin_of = dense.data();
            for (std::size_t i = 0; i < rows.size(); ++i) visit(i, bin_of[rows[i]]);
            return;
        }
        if (!marks.empty() && bins() == 2) {
            for (std::size_t i = 0; i < rows.size(); ++i)
                visit(i, static_cast<Bin>(zero ^ (marked(rows[i]) ? 1 : 0)));
            return;
        }
        const auto before = [](const Entry& entry, RowId row) { return entry.row < row; };
        auto next = entries.begin();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (!marks.empty() && !marked(rows[i])) {
                visit(i, zero);
                continue;
            }
            if (next != entries.end() && next->row < rows[i]) {
                next = std::lower_bound(next, entries.end(), rows[i], before);
            }
            visit(i, next != entries.end() && next->row == rows[i] ? next->bin : zero);
        }
    }

    [[nodiscard]] Bin of_row(RowId row) const {
        Bin found = zero;
        if (marks.empty() || marked(row))
            for_rows({&row, 1}, [&](std::size_t /*i*/, Bin bin) { found = bin; });
        return found;
    }

    /// Calls visit(row, bin) for the rows outside the bin of 0, by increasing row.
    template <typename Visit>
    void for_entries(Visit&& visit) const {
        if (listed) {
            for (const Entry& entry : entries) visit(entry.row, entry.bin);
            return;
        }
        for (RowId row = 0; row < dense.size(); ++row) {
            if (dense[row] != zero) visit(row, dense[row]);
        }
    }

    /// Moves the sorted `rows` whose bin is at most `last` to the front, so that both parts stay
    /// sorted, and returns their number. `spare` has space for as many rows.
    std::size_t partition(std::span<RowId> rows, Bin last, std::span<RowId> spare) const;
};

/// X by columns, in memory proportional to X's own. The borders must outlive it.
struct BinnedFeatures {
    BinnedFeatures(const Features& x, const BinBorders& borders);

    /// The bins of the rows `first` to `last` - 1.
    [[nodiscard]] Matrix<Bin> by_rows(std::size_t first, std::size_t last) const;

    std::size_t rows;
    std::vector<BinnedColumn> columns;
};

/// The entries of the listed features by rows, each as its cell in one histogram of all features.
class RowCells {
public:
    static constexpr std::size_t left_out = std::numeric_limits<std::size_t>::max();

    RowCells() = default;
    /// first_cells: for each feature, the cell of its bin 0, or `left_out`.
    RowCells(const BinnedFeatures& x, std::span<const std::size_t> first_cells);

    [[nodiscard]] bool empty() const { return cells_.empty(); }
    [[nodiscard]] std::span<const std::uint32_t> of(RowId row) const {
        return {cells_.data() + starts_[row], cells_.data() + starts_[row + 1]};
    }

private:
    std::vector<std::size_t> starts_;
    std::vector<std::uint32_t> cells_;
};

}  // namespace mdcbench
