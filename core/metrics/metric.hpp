#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mdcbench/method.hpp"

namespace mdcbench {

enum class Better { higher, lower };

/// What a metric reads of a Prediction.
enum class MetricInput { classes, scores, probabilities };

struct Metric {
    std::string_view key;           ///< in configs and scores.csv: "hamming_score"
    std::string_view title;         ///< "Hamming Score"
    std::string_view abbreviation;  ///< "HS"
    Better better = Better::higher;
    MetricInput input = MetricInput::classes;
    bool multi_label_only = false;
    /// Call it through measure(), which checks that the metric applies.
    std::optional<double> (*compute)(const Targets& truth, const Prediction& prediction) = nullptr;
};

/// Pointers into all_metrics().
using Metrics = std::vector<const Metric*>;

[[nodiscard]] std::span<const Metric> all_metrics();
/// Hamming Score, Exact Match and Sub-Exact Match.
[[nodiscard]] Metrics default_metrics();
/// Null if no metric has this key.
[[nodiscard]] const Metric* find_metric(std::string_view key);
/// In any letter case. Throws InputError with the nearest key.
[[nodiscard]] const Metric& metric_named(std::string_view key);
[[nodiscard]] std::vector<std::string> metric_keys();

/// Whether such scores can stand for probabilities.
[[nodiscard]] inline bool sums_to_one(ScoreKind kind) {
    return kind == ScoreKind::probability || kind == ScoreKind::share;
}

/// Why the metric does not apply to this data or to a method with such scores, as a clause to follow
/// its name ("needs a method that gives scores"); nothing if it applies.
[[nodiscard]] std::optional<std::string_view> why_not(const Metric& metric, bool multi_label, ScoreKind kind);

/// The metric on the cells of these test rows that are not blank; nothing if it does not apply or is
/// undefined on them. Throws std::invalid_argument if the shapes differ or are empty.
[[nodiscard]] std::optional<double> measure(const Metric& metric, const Targets& truth,
                                            const Prediction& prediction);

/// The share of rows that are right, for each of the q dimensions; NaN for one that is all blank.
[[nodiscard]] std::vector<double> dimension_accuracy(const Matrix<ClassId>& truth,
                                                     const Matrix<ClassId>& predicted);

}  // namespace mdcbench
