#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/support/parameters/binder.hpp"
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

/// Declares the parameter "threshold", and wraps `method` as it asks. Throws InputError if it asks for a rule
/// although another one, named by the setting `rival`, already chooses the classes.
[[nodiscard]] std::unique_ptr<const Method> bind_threshold(ParameterBinder& bind,
                                                           std::unique_ptr<const Method> method,
                                                           std::string_view rival);

}  // namespace mdcbench
