#pragma once

#include <optional>

#include "core/learners/trees/class_tree.hpp"

// Where most features are rare, as words are, a split separates a few rows from many. The large child's
// class counts are then found by subtracting the few rows from its parent's counts, not by counting the many.

namespace mdcbench {

/// The sparsely stored features (see BinnedColumn::listed), row by row.
struct RareFeatures {
    std::vector<std::size_t> first_cells;
    std::size_t cells = 0;
    RowCells by_rows;

    /// Empty unless such counts would save time on x.
    [[nodiscard]] static std::optional<RareFeatures> of(const BinnedFeatures& x,
                                                        std::size_t features_per_split, std::size_t classes);
};

/// How many rows of one node, by class, are in each cell of those features but the bins of 0.
class RareCounts {
public:
    RareCounts(const RareFeatures& features, const ClassLabels& labels, RowCopies copies)
        : features_(features),
          labels_(labels),
          copies_(copies),
          counts_(features.cells * labels.classes),
          of_classes_(labels.classes) {}

    /// Makes them those of `rows`. The span of the last call must still hold its rows, in any order.
    void follow(std::span<const RowId> rows);
    [[nodiscard]] const std::uint32_t* of(std::size_t feature) const {
        return &counts_[features_.first_cells[feature] * labels_.classes];
    }
    [[nodiscard]] const std::vector<std::uint32_t>& of_classes() const { return of_classes_; }

private:
    void add(std::span<const RowId> rows, int sign);

    const RareFeatures& features_;
    const ClassLabels& labels_;
    RowCopies copies_;
    std::span<const RowId> rows_;
    std::vector<std::uint32_t> counts_;  // cells x classes
    std::vector<std::uint32_t> of_classes_;
};

}  // namespace mdcbench
