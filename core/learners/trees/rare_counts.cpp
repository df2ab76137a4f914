#include "core/learners/trees/rare_counts.hpp"

#include "core/numeric/aligned.hpp"

namespace mdcbench {

std::optional<RareFeatures> RareFeatures::of(const BinnedFeatures& x, std::size_t features_per_split,
                                             std::size_t classes) {
    RareFeatures rare;
    std::size_t listed = 0;
    std::size_t entries = 0;
    for (const BinnedColumn& column : x.columns) {
        rare.first_cells.push_back(column.listed ? rare.cells : RowCells::left_out);
        if (!column.listed) continue;
        rare.cells += column.bins();
        entries += column.entries.size();
        ++listed;
    }
    const bool mostly_rare = 10 * listed >= 9 * x.columns.size() && 16 * entries < listed * x.rows;
    if (!mostly_rare || entries > 4 * features_per_split * x.rows || rare.cells * classes > 8 * entries)
        return std::nullopt;
    rare.by_rows = RowCells(x, rare.first_cells);
    return rare;
}

void RareCounts::follow(std::span<const RowId> rows) {
    if (rows.data() == rows_.data() && 2 * rows.size() >= rows_.size()) {
        add(rows_.subspan(rows.size()), -1);
    } else {
        add(rows_, -1);
        add(rows, 1);
    }
    rows_ = rows;
}

void RareCounts::add(std::span<const RowId> rows, int sign) {
    const std::size_t classes = labels_.classes;
    constexpr std::size_t ahead = 3;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        prefetch(features_.by_rows.of(rows[std::min(i + ahead, rows.size() - 1)]));
        const RowId row = rows[i];
        const std::uint32_t change = static_cast<std::uint32_t>(sign) * (copies_.empty() ? 1 : copies_[row]);
        of_classes_[labels_.of_row[row]] += change;
        std::uint32_t* const of_class = &counts_[labels_.of_row[row]];
        for (const std::uint32_t cell : features_.by_rows.of(row)) of_class[cell * classes] += change;
    }
}

}  // namespace mdcbench
