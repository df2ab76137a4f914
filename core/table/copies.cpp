#include "core/table/copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <unordered_map>

#include "core/numeric/random.hpp"
#include "core/table/splitter.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using Hashes = std::vector<std::uint64_t>;

/// Adds a cell to the hash of its row. A zero adds nothing, so that sparse columns need not visit it.
void add_cell(std::uint64_t& hash, std::size_t column, double value) {
    if (value != 0) hash += Random(Random(column).next() ^ cell_bits(value)).next();
}

/// The number of pairs of rows with equal hashes.
double equal_pairs(Hashes hashes) {
    boost::sort::pdqsort(hashes.begin(), hashes.end());  // quick on few distinct values too
    double pairs = 0;
    double earlier = 0;  // equal hashes before this one
    for (std::size_t i = 1; i < hashes.size(); ++i) {
        earlier = hashes[i] == hashes[i - 1] ? earlier + 1 : 0;
        pairs += earlier;
    }
    return pairs;
}

double equal_pairs(const Column& column, std::size_t rows) {
    Hashes cells(column.values.size());
    std::ranges::transform(column.values, cells.begin(), cell_bits);
    const auto zeros = static_cast<double>(rows - cells.size());  // of a sparse column
    return equal_pairs(std::move(cells)) + zeros * (zeros - 1) / 2;
}

/// Whether a column without equal cells names or counts the rows, so that a repeated record has a new one.
bool is_identifier(const Column& column) {
    if (!column.categories.empty())
        return std::ranges::none_of(
            column.categories, [](const std::string& text) { return text.find(' ') != std::string::npos; });
    return std::ranges::all_of(column.values, [](double value) { return value == std::floor(value); });
}

/// The first row that equals each row; empty unless the table repeats rows beyond chance.
std::vector<std::size_t> first_copies(std::span<const Column> columns, const Targets& y) {
    const std::size_t rows = y.rows();
    const double all_pairs = static_cast<double>(rows) * static_cast<double>(rows - 1) / 2;
    double by_chance = all_pairs;  // if the columns were independent
    Hashes hashes(rows);
    for (std::size_t j = 0; j < columns.size(); ++j) {
        const Column& column = columns[j];
        const double pairs = equal_pairs(column, rows);
        if (pairs == 0 && !is_identifier(column)) return {};
        if (pairs == 0) continue;
        by_chance *= pairs / all_pairs;
        for (std::size_t e = 0; e < column.values.size(); ++e)
            add_cell(hashes[column.sparse ? column.rows[e] : e], j, column.values[e]);
    }
    const double in_features = equal_pairs(hashes);
    if (in_features < 3 * by_chance + 6 * std::sqrt(by_chance) + 0.5) return {};

    // Rows that merely agree in their features often differ in their targets, and copies never do.
    Hashes classes(rows);
    Hashes whole = hashes;
    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < y.dimensions(); ++j) add_cell(classes[i], columns.size() + j, y(i, j));
        whole[i] += classes[i];
    }
    const double differing = 1 - equal_pairs(std::move(whole)) / in_features;
    if (differing > (1 - equal_pairs(std::move(classes)) / all_pairs) / 3) return {};

    std::unordered_map<std::uint64_t, std::size_t> first;
    std::vector<std::size_t> result(rows);
    for (std::size_t i = 0; i < rows; ++i) result[i] = first.try_emplace(hashes[i], i).first->second;
    return result;
}

void drop_repeated_test_rows(const std::vector<std::size_t>& first, LabelledTable& data) {
    Split& split = data.stored_folds.front();
    const std::size_t before = split.test.size();
    const std::size_t dropped = std::erase_if(
        split.test, [&](std::size_t i) { return std::ranges::binary_search(split.train, first[i]); });
    if (split.test.empty()) {
        throw InputError({.cause = "all the test rows repeat training rows",
                          .cure = "test on rows that training has not seen"});
    }
    if (dropped == 0) return;
    data.warnings.push_back(
        {.kind = "repeated_rows",
         .count = dropped,
         .text = fmt::format("{} of the {} test rows repeat training rows, and are not scored", dropped,
                             before)});
}

}  // namespace

void mark_copies(LabelledTable& data, std::span<const Column> read) {
    // A file's own folds stay as they were published.
    if (data.stored_folds.size() > 1 || data.y.rows() < 2) return;
    RowMetadata metadata = data.y.metadata();
    metadata.copies = first_copies(read, data.y);
    if (metadata.copies.empty()) return;
    if (!data.stored_folds.empty()) drop_repeated_test_rows(metadata.copies, data);
    const std::size_t repeats = data.y.rows() - rows_by_group(metadata.copies).size();
    if (data.stored_folds.empty() &&
        !rows_are_independent(data.y.with_metadata({.copies = metadata.copies}))) {
        data.warnings.push_back(
            {.kind = "repeated_rows",
             .count = repeats,
             .text =
                 fmt::format("{} of the {} rows repeat others; each split keeps them with their originals",
                             repeats, data.y.rows())});
    }
    data.y = data.y.with_metadata(std::move(metadata));
}

}  // namespace mdcbench
