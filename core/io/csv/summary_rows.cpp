#include "core/io/csv/summary_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "core/support/unicode.hpp"

namespace mdcbench {
namespace {

using RowList = std::span<const std::size_t>;

/// The label in lower case, or nothing if `cell` is none. "North total" and "Subtotal" give "total".
std::string summary_label(std::string_view cell) {
    constexpr auto labels = std::to_array<std::string_view>(
        {"totals", "sum",           "overall", "average",    "averages", "avg",    "mean",
         "median", "std",           "sd",      "stdev",      "min",      "max",    "count",
         "summe",  "zwischensumme", "gesamt",  "mittelwert", "moyenne",  "totale", "promedio"});
    if (cell.ends_with(':') || cell.ends_with('.')) cell.remove_suffix(1);
    if (cell.size() > 40) return {};
    const std::string word = lower_case(cell);
    if (word.ends_with("total") || word.starts_with("total ") || word.starts_with("subtotal "))
        return "total";
    return is_among(word, labels) ? word : "";
}

/// What a change of the last digit of a number amounts to.
double last_place(std::string cell, DecimalMark mark) {
    const double value = written_number(cell, mark).value_or(0);
    if (cell.find_first_of("eE") != std::string::npos) return 1e-3 * std::abs(value);
    cell[cell.find_last_of("0123456789")] ^= 1;
    return std::abs(written_number(cell, mark).value_or(value) - value);
}

/// How the numbers of a row compare with some rows above it.
struct Arithmetic {
    std::size_t sums = 0;
    std::size_t means = 0;
    std::size_t misses = 0;
    std::size_t outsized = 0;  ///< misses that are over twice the largest number above
    double chance = 1;         ///< roughly, of these sums and means in a row of data

    [[nodiscard]] bool holds() const { return sums + means > misses; }
};

/// Adds the cell in `row` to `found`, if it is a number.
void compare_cell(const TextColumn& column, RowList above, std::size_t row, Arithmetic& found) {
    if (column.request.kind == ColumnKind::nominal || !is_written_number(column.cell(row))) return;
    const auto needs_comma = [&](std::size_t i) {
        return !written_number(column.cell(i), DecimalMark::point) && is_written_number(column.cell(i));
    };
    const bool comma = column.text.find(',') != std::string::npos &&
                       (needs_comma(row) || std::ranges::any_of(above, needs_comma));
    const DecimalMark mark = comma ? DecimalMark::comma : DecimalMark::point;
    const double value = written_number(column.cell(row), mark).value_or(missing_value);
    double sum = 0;
    double count = 0;
    double least = missing_value;
    double most = missing_value;
    for (const std::size_t i : above) {
        const std::optional<double> number = written_number(column.cell(i), mark);
        if (!number) continue;
        sum += *number;
        ++count;
        least = std::fmin(least, *number);
        most = std::fmax(most, *number);
    }
    const double place = last_place(with_plain_characters(column.cell(row)), mark) + 1e-12 * std::abs(value);
    // A spreadsheet adds up unrounded figures, and their rounding errors grow with the root of their number.
    const bool stands_out = value > most || value < least;
    if (std::abs(sum - value) < place * (stands_out ? 1 + 1.5 * std::sqrt(count) : 1) && count > 0) {
        ++found.sums;
        if (stands_out) found.chance /= count * count;
    } else if (std::abs(sum / count - value) < place) {
        ++found.means;
        if (most - least > 6 * place) found.chance *= 6 * place / (most - least);
    } else {
        ++found.misses;
        if (least >= 0 && value > 2 * most) ++found.outsized;
    }
}

Arithmetic compare_row(std::span<const TextColumn> columns, RowList above, std::size_t row,
                       bool stop_at_miss = false) {
    Arithmetic found;
    for (const TextColumn& column : columns) {
        compare_cell(column, above, row, found);
        if (stop_at_miss && found.misses > 0) break;
    }
    return found;
}

/// The chance that the `labelled` rows are data, if each sums up all rows above it or those since the last of
/// them. It is 1 if one does not. Rows that are `certain` summaries count in no sum.
double chance_of_data(std::span<const TextColumn> columns, RowList labelled,
                      const std::vector<bool>& certain) {
    std::vector<std::size_t> above;
    std::size_t next = 0;
    double chance = 1;
    for (const std::size_t row : labelled) {
        const std::size_t block = above.size();
        for (; next < row; ++next) {
            if (!certain[next]) above.push_back(next);
        }
        next = row + 1;
        Arithmetic found = compare_row(columns, RowList(above).subspan(block), row);
        if (!found.holds() && block > 0) found = compare_row(columns, above, row);
        if (!found.holds()) return 1;
        chance *= found.chance;
    }
    return chance;
}

}  // namespace

void SummaryRows::see(const CsvRecord& row) {
    std::size_t words = 0;
    for (const std::string& cell : row.cells) {
        if (cell.empty() || static_cast<unsigned char>(cell.front()) < 'A') continue;
        if (const std::string label = summary_label(cell); !label.empty()) {
            labels_.add(label, rows_);
            break;
        }
        if (++words == 2) break;  // a label may follow the name of its block
    }
    ++rows_;
}

SummaryRows::Found SummaryRows::find(std::span<const TextColumn> columns) const {
    constexpr double unlikely = 1e-2;
    constexpr double no_accident = 1e-5;
    Found found{std::vector<bool>(rows_)};
    if (rows_ < 3) return found;
    // The last rows, if each has a label of its own, are taken for summaries on less evidence.
    std::size_t end = rows_;
    const auto is_last = [&](const auto& label) { return label.second == std::vector{end - 1}; };
    while (end > 0 && std::ranges::any_of(labels_.groups, is_last)) --end;
    for (const auto& [label, rows] : labels_.groups) {
        if (chance_of_data(columns, rows, found.certain) >= (rows[0] >= end ? 1 : unlikely)) continue;
        for (const std::size_t row : rows) found.certain[row] = true;
    }
    // Spreads and extremes are not worked out. They count where they stand beside a total or a mean.
    const auto tail = found.certain.begin() + static_cast<std::ptrdiff_t>(end);
    if (std::find(tail, found.certain.end(), true) != found.certain.end())
        std::fill(tail, found.certain.end(), true);
    if (found.certain.back()) return found;

    std::vector<std::size_t> above = all_rows(rows_ - 1);
    std::erase_if(above, [&](std::size_t i) { return found.certain[i]; });
    const bool labelled = end < rows_;
    const Arithmetic last = compare_row(columns, above, rows_ - 1, !labelled);
    const bool exact = last.misses == 0 && last.sums + last.means > 1 && last.chance < no_accident;
    if (exact && last.sums > last.means) {
        found.certain.back() = true;
    } else if (exact ||
               (labelled && 2 * last.outsized > last.sums + last.means + last.misses && above.size() >= 10)) {
        found.doubtful = rows_ - 1;
    }
    return found;
}

}  // namespace mdcbench
