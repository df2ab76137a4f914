#pragma once

#include <optional>

#include "mdcbench/method.hpp"

// The metrics of multi-label data, where a label is on if it has its positive class. A label's score
// is its positive class's score less the other's. Tied scores all take the worst of their ranks.
// measure() in metric.hpp checks the shapes.
namespace mdcbench::labels {

/// 2 TP / (2 TP + FP + FN) over all cells; 0 / 0 is 0.
[[nodiscard]] double micro_f1(const Targets& truth, const Prediction& prediction);
/// The mean of that over the labels.
[[nodiscard]] double macro_f1(const Targets& truth, const Prediction& prediction);
/// The same with 0 / 0 as 1, which is the rule of Mulan.
[[nodiscard]] double macro_f1_mulan(const Targets& truth, const Prediction& prediction);
/// The mean area under the ROC curve of the labels that are both on and off; nothing if none is.
[[nodiscard]] std::optional<double> macro_auc(const Targets& truth, const Prediction& prediction);

// Means over the rows.

/// The share of (on, off) pairs of labels in the wrong order; 0 for a row without such a pair.
[[nodiscard]] double ranking_loss(const Targets& truth, const Prediction& prediction);
/// 1 if a label with the top score is off.
[[nodiscard]] double one_error(const Targets& truth, const Prediction& prediction);
/// The worst rank, from 1, of a label that is on; 0 if none is.
[[nodiscard]] double coverage(const Targets& truth, const Prediction& prediction);
/// The mean precision at the ranks of the labels that are on; 1 if none is.
[[nodiscard]] double average_precision(const Targets& truth, const Prediction& prediction);

}  // namespace mdcbench::labels
