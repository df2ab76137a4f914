#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/io/csv/csv_read.hpp"

namespace mdcbench {

struct PublishedCell {
    std::string dataset;
    std::string method;  ///< empty if the table has no such column
    std::string metric;  ///< its key
    auto operator<=>(const PublishedCell&) const = default;
};

struct PublishedMean {
    PublishedCell cell;
    double mean = 0;
    std::optional<double> deviation;
};

/// Reads a table with the columns dataset, metric and mean, and perhaps method and std. A row without a mean
/// is passed over, and so is one that repeats another exactly. Throws InputError, naming `file` and the line.
[[nodiscard]] std::vector<PublishedMean> read_mean_table(const CsvFile& csv, const std::string& file);

}  // namespace mdcbench
