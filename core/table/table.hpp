#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/table/spelling.hpp"

namespace mdcbench {

enum class ColumnKind {
    numeric,
    date,     ///< days since 1970-01-01
    nominal,  ///< an index into Column::categories
};

/// "numeric", "date" or "nominal".
[[nodiscard]] std::string_view kind_name(ColumnKind kind);

/// How a feature is encoded, beyond what its kind says.
enum class Treatment {
    plain,
    codes,     ///< categories, of which the rare ones are pooled
    text,      ///< each category is a free text
    calendar,  ///< dates, with their hour, weekday and month
    cycles,    ///< those three alone, of the column that puts the rows in order
};

constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();
[[nodiscard]] inline bool is_missing(double value) {
    return std::isnan(value);
}

struct Column {
    std::string name;
    ColumnKind kind = ColumnKind::numeric;
    std::vector<std::string> categories;  ///< distinct; a row need not have each
    bool declared = false;                ///< the file lists the categories, in this order
    bool sparse = false;                  ///< only the cells in `rows` are stored; the others are 0
    std::vector<std::uint32_t> rows;      ///< sorted; empty unless sparse
    std::vector<double> values;
    Spelling spelling;
    Treatment treatment = Treatment::plain;

    /// The cells of all `row_count` rows.
    [[nodiscard]] std::vector<double> dense_values(std::size_t row_count) const;
    /// A cell's value as text: its category or its number, and nothing if it is missing.
    [[nodiscard]] std::string text(double value) const;
    [[nodiscard]] std::size_t missing_cells() const;
    /// How many of the `row_count` rows have each category of a nominal column.
    [[nodiscard]] std::vector<std::size_t> category_counts(std::size_t row_count) const;
};

/// Typed columns of equal length, before any encoding.
struct Table {
    std::size_t rows = 0;
    std::vector<Column> columns;

    [[nodiscard]] std::vector<std::string> names() const;
    /// The listed rows, which must be sorted.
    [[nodiscard]] Table select_rows(std::span<const std::size_t> selected) const;
};

/// Some rows of a table, for walking down its columns.
class RowSelection {
public:
    /// `rows` must be sorted, and must outlive this object.
    RowSelection(const Table& table, std::span<const std::size_t> rows);

    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] Column select(const Column& column) const;

    /// Calls visit(position in the selection, value) in order, for the cells that `column` stores.
    template <typename Visit>
    void for_each_stored(const Column& column, Visit&& visit) const {
        if (!column.sparse) {
            for (std::size_t i = 0; i < rows_.size(); ++i) visit(i, column.values[rows_[i]]);
            return;
        }
        for (std::size_t e = 0; e < column.rows.size(); ++e) {
            if (const std::size_t i = positions_[column.rows[e]]; i < rows_.size())
                visit(i, column.values[e]);
        }
    }

    /// The same for every cell, the zeros that a sparse column omits included.
    template <typename Visit>
    void for_each(const Column& column, Visit&& visit) const {
        std::size_t next = 0;
        for_each_stored(column, [&](std::size_t i, double value) {
            while (next < i) visit(next++, 0.0);
            visit(next++, value);
        });
        while (next < rows_.size()) visit(next++, 0.0);
    }

private:
    std::span<const std::size_t> rows_;
    std::vector<std::size_t> positions_;  // per table row, size() if not selected; for sparse columns
};

/// Numbers categories as they turn up, adding each new one to a list that must outlive this object.
class CategoryIndex {
public:
    explicit CategoryIndex(std::vector<std::string>& categories);
    /// The cell value for `name`.
    [[nodiscard]] double add(const std::string& name);

private:
    std::vector<std::string>* categories_;
    std::unordered_map<std::string, std::size_t> index_;
};

/// Sorts as numbers if all of `values` are, else by bytes. Returns the indices in that order.
[[nodiscard]] std::vector<std::size_t> category_order(std::span<const std::string> values);

/// Replaces each cell of a nominal column by the entry of `replacements` for its category.
void recode(Column& column, std::size_t row_count, std::span<const double> replacements);
/// Makes each distinct number of a column a category. A nominal column stays as it is.
void make_nominal(Column& column, std::size_t row_count);
/// Reads a nominal column's categories as numbers. Throws InputError on one that is not.
void make_numeric(Column& column, std::size_t row_count);
/// Puts the categories in category_order.
void sort_categories(Column& column, std::size_t row_count);
void drop_unused_categories(Column& column, std::size_t row_count);
/// Makes one category of those that mean the same (see first_spellings), under its most frequent spelling.
void merge_spellings(Column& column, std::size_t row_count);
/// Unless a file declared the categories: drops those that no row has, merges spellings, and sorts the rest.
void tidy_categories(Column& column, std::size_t row_count);

/// Adds the rows of `more`, which has the same columns in the same order and of the same kinds.
void append_rows(Table& table, const Table& more);

}  // namespace mdcbench
