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

/// Throws std::invalid_argument if the shapes differ or are empty.
void require_same_shape(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted);

// These take no_class as mdcbench/metrics.hpp does, and shapes that were checked.

/// The mean over the dimensions of the mean recall of the classes that occur.
[[nodiscard]] double balanced_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted);
/// The same for the F1 of the classes that occur or are predicted.
[[nodiscard]] double class_f1(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted);
/// The least balanced accuracy of any dimension.
[[nodiscard]] double worst_balanced_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted);
/// The least recall of any class that occurs.
[[nodiscard]] double worst_class_recall(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted);
/// The share of rows that are right, for each of the q dimensions; NaN for one that is all blank.
[[nodiscard]] std::vector<double> dimension_accuracy(const Matrix<ClassId>& truth,
                                                     const Matrix<ClassId>& predicted);

// The metrics of multi-label data, where a label is on if it has its positive class. A label's score
// is its positive class's score less the other's. Tied scores all take the worst of their ranks.
// measure() checks the shapes.
namespace labels {

/// 2 TP / (2 TP + FP + FN) over all cells; 0 / 0 is 0.
[[nodiscard]] double micro_f1(const Targets& truth, const Prediction& prediction);
/// The mean of that over the labels.
[[nodiscard]] double macro_f1(const Targets& truth, const Prediction& prediction);
/// The same with 0 / 0 as 1, which is the rule of Mulan.
[[nodiscard]] double macro_f1_mulan(const Targets& truth, const Prediction& prediction);
/// The mean area under the ROC curve of the labels that are both on and off; nothing if none is.
[[nodiscard]] std::optional<double> macro_auc(const Targets& truth, const Prediction& prediction);

// Means over the rows.

/// 2 TP / (2 TP + FP + FN) over a row's labels; 0 / 0 is 0.
[[nodiscard]] double example_f1(const Targets& truth, const Prediction& prediction);
/// TP / (TP + FP + FN) likewise.
[[nodiscard]] double jaccard(const Targets& truth, const Prediction& prediction);
/// The share of (on, off) pairs of labels in the wrong order; 0 for a row without such a pair.
[[nodiscard]] double ranking_loss(const Targets& truth, const Prediction& prediction);
/// 1 if a label with the top score is off.
[[nodiscard]] double one_error(const Targets& truth, const Prediction& prediction);
/// The worst rank, from 1, of a label that is on; 0 if none is.
[[nodiscard]] double coverage(const Targets& truth, const Prediction& prediction);
/// The mean precision at the ranks of the labels that are on; 1 if none is.
[[nodiscard]] double average_precision(const Targets& truth, const Prediction& prediction);

}  // namespace labels
}  // namespace mdcbench
