#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/csv/csv_read.hpp"
#include "core/metrics/metric.hpp"

namespace mdcbench {

/// "Data Set" and "data_set" are both "dataset".
[[nodiscard]] std::string bare_name(std::string_view name);

/// The column whose heading has the first of these bare names that any has.
[[nodiscard]] std::optional<std::size_t> column_called(const CsvFile& csv,
                                                       const std::vector<std::string>& names);

/// Which column of a table of scores holds what.
struct ScoreLayout {
    /// Throws InputError if `decimal` is needed and not given.
    ScoreLayout(const CsvFile& csv, const std::string& file, std::optional<DecimalMark> decimal);

    /// A cell's score; of ".925±.035", as papers print it, the mean. Nothing if it is no number.
    [[nodiscard]] std::optional<double> score_in(std::string_view cell) const;

    std::optional<std::size_t> dataset, method, metric, fold, repeat, value;
    std::vector<std::size_t> numbers;
    DecimalMark mark = DecimalMark::point;
};

/// Takes out the rows and columns that sum up the others, such as a paper's "Average": as data, they would
/// count the same evidence twice. It adds a warning for each to `csv`. Throws InputError on one that only
/// its name, or only its numbers, make suspect.
void remove_summaries(CsvFile& csv, ScoreLayout& layout, const std::string& file);

/// Which way is better, if a name such as "val_loss" or "Macro F1" says so and has no word that could reverse
/// it.
[[nodiscard]] std::optional<Better> direction_of(std::string_view metric);

}  // namespace mdcbench
