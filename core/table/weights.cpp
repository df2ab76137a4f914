#include "core/table/weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/numeric/sparse.hpp"
#include "core/table/folds.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

bool are_counts(std::span<const double> weights) {
    constexpr double largest_count = 1e9;
    return std::ranges::all_of(weights, [](double w) { return w == std::floor(w) && w <= largest_count; });
}

/// The weight of the rows that have the features of another row, but not its classes.
double contested_weight(const Features& x, const Targets& y) {
    struct Cell {
        std::size_t first_row;
        double weight = 0;
        bool contested = false;
    };
    std::unordered_map<std::uint64_t, Cell> cells;
    for (std::size_t i = 0; i < x.rows(); ++i) {
        Cell& cell = cells.try_emplace(row_hash(x, i), Cell{i}).first->second;
        cell.weight += y.weight(i);
        cell.contested |= !std::ranges::equal(y.classes().row(i), y.classes().row(cell.first_row));
    }
    double sum = 0;  // of whole numbers, so the order does not matter
    for (const auto& [hash, cell] : cells) sum += cell.contested ? cell.weight : 0;
    return sum;
}

}  // namespace

double total_weight(const Targets& y) {
    return y.weights().empty() ? static_cast<double>(y.rows())
                               : std::accumulate(y.weights().begin(), y.weights().end(), 0.0);
}

double total_weight(const Targets& y, std::span<const std::size_t> rows) {
    double total = 0;
    for (const std::size_t i : rows) total += y.weight(i);
    return total;
}

std::vector<double> weights_up_to(const Targets& y, double most) {
    std::vector<double> weights = y.weights();
    const double factor = std::min(1.0, most / total_weight(y));
    for (double& weight : weights) weight *= factor;
    return weights;
}

std::vector<double> tempered_weights(const Targets& y) {
    return weights_up_to(y, 10 * static_cast<double>(y.rows()));
}

Targets with_training_weights(const Targets& y) {
    constexpr double negligible_share = 1e-9;  // of the mean
    if (y.weights().empty()) return y;
    const std::vector<std::size_t> rows = rows_with_weight(y);
    if (rows.empty()) {
        throw InputError(
            {.cause = "every training row has the weight zero", .cure = "give some rows a weight above 0"});
    }
    RowMetadata metadata = y.metadata();
    std::vector<double>& weights = metadata.weights;
    if (!are_counts(weights)) {
        // Shares of the largest weight, since the sum of the weights themselves may overflow.
        const double largest = std::ranges::max(weights);
        double share = 0;
        for (const double weight : weights) share += weight / largest;
        const double mean = share / static_cast<double>(rows.size()) * largest;
        const double unit = mean < 0.1 || mean > 10 ? mean : 1;
        for (double& weight : weights) weight = weight < negligible_share * mean ? 0 : weight / unit;
    }
    if (std::ranges::all_of(weights, [](double weight) { return weight == 1; })) weights.clear();
    return weights == y.weights() ? y : y.with_metadata(std::move(metadata));
}

std::vector<std::size_t> rows_with_weight(const Targets& y) {
    std::vector<std::size_t> rows = all_rows(y.rows());
    std::erase_if(rows, [&](std::size_t i) { return y.weight(i) == 0; });
    return rows;
}

std::vector<std::size_t> rows_by_weight(const Targets& y) {
    const double most = 20 * static_cast<double>(y.rows());
    const double total = total_weight(y);
    const double factor = are_counts(y.weights()) && total <= most ? 1 : most / total;
    std::vector<std::size_t> rows;
    double reached = 0;
    for (std::size_t i = 0; i < y.rows(); ++i) {
        reached += factor * y.weight(i);
        rows.resize(static_cast<std::size_t>(std::llround(reached)), i);
    }
    return rows;
}

std::optional<SpreadCounts> spread_counts(const Features& x, const Targets& y) {
    constexpr double most_pieces = 20000;
    const double total = total_weight(y);
    const double pieces = std::min(total, most_pieces);
    if (pieces < 1.25 * static_cast<double>(y.rows()) || !are_counts(y.weights()) ||
        contested_weight(x, y) < total / 4)
        return std::nullopt;
    std::vector<std::size_t> rows;
    std::vector<std::size_t> first_pieces;
    std::vector<double> weights;
    for (std::size_t i = 0; i < y.rows(); ++i) {
        const double count = std::max(1.0, std::ceil(y.weight(i) * (pieces / total)));
        first_pieces.push_back(rows.size());
        rows.insert(rows.end(), static_cast<std::size_t>(count), i);
        weights.resize(rows.size(), y.weight(i) / count);
    }
    const Targets spread = y.select_rows(rows);
    RowMetadata metadata = spread.metadata();
    metadata.weights = std::move(weights);
    return SpreadCounts{x.select_rows(rows), spread.with_metadata(std::move(metadata)),
                        std::move(first_pieces)};
}

}  // namespace mdcbench
