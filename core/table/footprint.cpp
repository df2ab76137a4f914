#include "core/table/footprint.hpp"

#include <algorithm>
#include <numeric>

namespace mdcbench {
namespace {

/// A stored cell gives about one encoded entry that is not zero.
double stored_cells(const LabelledTable& data) {
    double count = 0;
    for (const Column& column : data.features.columns) count += static_cast<double>(column.values.size());
    return count;
}

double class_total(const LabelledTable& data) {
    const std::vector<std::size_t>& counts = data.y.class_counts();
    return static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
}

}  // namespace

double fit_cost(const LabelledTable& data) {
    const double classes = class_total(data);
    return (stored_cells(data) + static_cast<double>(data.y.rows()) * classes) * classes;
}

double fit_bytes(const LabelledTable& data, std::size_t encoded_columns) {
    constexpr double sparse_entry = sizeof(double) + sizeof(std::uint32_t);
    constexpr double feature_copies = 3;  // the encoded rows, and a solver's own layouts of them
    constexpr double class_blocks = 4;    // SFAM's three augmented blocks, and the scores
    const auto rows = static_cast<double>(data.y.rows());
    const auto columns = static_cast<double>(encoded_columns);
    const double features = std::min(rows * columns * sizeof(double), stored_cells(data) * sparse_entry);
    return feature_copies * features + (class_blocks * rows + columns) * class_total(data) * sizeof(double);
}

}  // namespace mdcbench
