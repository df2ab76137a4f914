#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/io/csv/csv_fields.hpp"
#include "core/io/csv/text_column.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {

/// Finds the rows of a table that hold totals, subtotals or averages of the rows above them.
class SummaryRows {
public:
    struct Found {
        std::vector<bool> certain;  ///< per row
        /// A last row that may be one or not: it has a total's label and size but not its value, or a mean's
        /// value and no label.
        std::optional<std::size_t> doubtful;
    };

    /// Call this for every row.
    void see(const CsvRecord& row);
    /// `columns` hold the rows that were seen.
    [[nodiscard]] Found find(std::span<const TextColumn> columns) const;

private:
    std::size_t rows_ = 0;
    Gathered<std::size_t> labels_;  // the rows that have each label, such as "total"
};

}  // namespace mdcbench
