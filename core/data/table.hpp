#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mdcbench {

enum class ColumnKind {
    numeric,
    date,     ///< days since 1970-01-01
    nominal,  ///< an index into Column::categories
};

/// "numeric", "date" or "nominal".
[[nodiscard]] std::string_view kind_name(ColumnKind kind);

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
    std::vector<std::uint32_t> rows;      ///< rising; empty unless sparse
    std::vector<double> values;

    /// The cells of all `row_count` rows.
    [[nodiscard]] std::vector<double> dense_values(std::size_t row_count) const;
    /// A cell's value as text: its category or its number, and nothing if it is missing.
    [[nodiscard]] std::string text(double value) const;
};

/// Typed columns of equal length, before any encoding.
struct Table {
    std::size_t rows = 0;
    std::vector<Column> columns;

    [[nodiscard]] std::vector<std::string> names() const;
    /// The listed rows, which must rise.
    [[nodiscard]] Table select_rows(std::span<const std::size_t> selected) const;
};

/// Sorts as numbers if all of `values` are, else by bytes. Returns the indices in that order.
[[nodiscard]] std::vector<std::size_t> category_order(std::span<const std::string> values);

/// Makes each distinct number of a column a category. A nominal column stays as it is.
void make_nominal(Column& column, std::size_t row_count);
/// Reads a nominal column's categories as numbers. Throws InputError on one that is not.
void make_numeric(Column& column, std::size_t row_count);
/// Sorts the categories that no file declared and drops those that no row has.
void tidy_categories(Column& column, std::size_t row_count);

/// Adds the rows of `more`, which has the same columns in the same order and of the same kinds.
void append_rows(Table& table, const Table& more);

}  // namespace mdcbench
