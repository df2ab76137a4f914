#pragma once

#include <vector>

#include "mdcbench/method.hpp"

// Multi-label thresholds: a label is on where its probability exceeds a value that was learnt from the
// out-of-fold predictions of the training rows.

namespace mdcbench {

enum class ThresholdRule {
    none,         ///< the method's own rule
    cardinality,  ///< one for all labels, which switches on as many cells as are truly on (PCut)
    prevalence,   ///< the same for each label apart
    f1,           ///< each label's best F1 (SCut); with under five positive rows, that of `cardinality`
};

/// A threshold for each label of `y`. probabilities: n x q, that each label is on. The candidates lie midway
/// between consecutive distinct values and beyond both ends, and the highest of equally good ones wins. Rows
/// count by their weights, and blank cells not at all. A label that is never on, or never off, stays so.
[[nodiscard]] std::vector<double> fit_thresholds(ThresholdRule rule, const Matrix<double>& probabilities,
                                                 const Targets& y);

/// Those thresholds as a weight for each class, since p > t is the same as p (1 - t) > (1 - p) t.
/// of_classes: the probabilities of all classes, as probabilities_of gives them.
[[nodiscard]] std::vector<double> threshold_weights(ThresholdRule rule, const Matrix<double>& of_classes,
                                                    const Targets& y);

}  // namespace mdcbench
