#include "experiments/results/model_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_drawn_classes = 120;
constexpr std::size_t most_drawn_features = 60;
constexpr std::size_t named_features_per_class = 5;

/// The first `rows` rows of the listed columns, rounded to four digits.
Matrix<double> drawn_part(const Matrix<double>& matrix, std::size_t rows,
                          const std::vector<std::size_t>& columns) {
    if (matrix.empty() || columns.empty()) return {};
    Matrix<double> part(rows, columns.size());
    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < columns.size(); ++j) {
            part(i, j) = plain_number(fmt::format("{:.4g}", matrix(i, columns[j]))).value_or(0);
        }
    }
    return part;
}

/// The features that have a weight, strongest first.
std::vector<std::size_t> features_by_strength(std::span<const double> weights) {
    std::vector<std::size_t> order;
    for (std::size_t f = 0; f < weights.size(); ++f) {
        if (std::abs(weights[f]) > 0) order.push_back(f);
    }
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t f) { return std::abs(weights[f]); });
    return order;
}

/// Each class in turn picks its next strongest feature. A class's picks end up side by side.
std::vector<std::size_t> features_in_turns(const std::vector<std::vector<std::size_t>>& wishes,
                                           std::size_t features) {
    std::vector<std::vector<std::size_t>> picks(wishes.size());
    std::vector<bool> taken(features);
    std::size_t count = 0;
    for (std::size_t turn = 0; turn < most_drawn_features; ++turn) {
        for (std::size_t row = 0; row < wishes.size() && count < most_drawn_features; ++row) {
            if (turn >= wishes[row].size() || taken[wishes[row][turn]]) continue;
            taken[wishes[row][turn]] = true;
            picks[row].push_back(wishes[row][turn]);
            ++count;
        }
    }
    std::vector<std::size_t> order;
    for (const auto& own : picks) extend(order, own);
    return order;
}

void summarise_features(const Matrix<double>& weights, std::span<const std::string> names,
                        ModelSummary& summary) {
    std::vector<std::vector<std::size_t>> wishes;
    for (std::size_t i = 0; i < summary.rows.size(); ++i) {
        const std::vector<std::size_t>& order = wishes.emplace_back(features_by_strength(weights.row(i)));
        summary.rows[i].features_used = order.size();
        for (std::size_t at = 0; at < std::min(order.size(), named_features_per_class); ++at) {
            summary.rows[i].strongest.push_back(names[order[at]]);
        }
    }
    const std::vector<std::size_t> drawn = features_in_turns(wishes, weights.cols());
    for (const std::size_t feature : drawn) summary.feature_names.push_back(names[feature]);
    summary.feature_weights = drawn_part(weights, summary.rows.size(), drawn);
}

}  // namespace

ModelSummary summarise(const Explanation& explanation, std::span<const DimensionRecord> dimensions,
                       std::span<const std::string> feature_names) {
    if (explanation.feature_weights.cols() > feature_names.size()) {
        throw std::invalid_argument("the model has more features than there are names");
    }
    ModelSummary summary{.class_count = explanation.classes.size(), .feature_count = feature_names.size()};
    const std::vector<std::size_t> drawn = all_rows(std::min(summary.class_count, most_drawn_classes));
    for (const std::size_t row : drawn) {
        const DimensionRecord& dimension = dimensions[explanation.classes[row].dimension];
        summary.rows.push_back({dimension.name, dimension.classes.at(explanation.classes[row].class_id)});
    }
    for (const Explanation::Block& block : explanation.blocks) {
        summary.blocks.push_back({block.name, drawn_part(block.weights, drawn.size(), drawn)});
    }
    summary.correlations = drawn_part(explanation.correlations, drawn.size(), drawn);
    if (!explanation.feature_weights.empty())
        summarise_features(explanation.feature_weights, feature_names, summary);
    return summary;
}

}  // namespace mdcbench
