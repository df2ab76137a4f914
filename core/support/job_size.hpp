#pragma once

#include <algorithm>

namespace mdcbench {

/// All that an estimate of time or memory knows of the training data.
struct JobSize {
    double rows = 1;
    double columns = 1;
    double entries = 1;  ///< non-zeros in a row
    double targets = 1;
    double classes = 1;    ///< of all targets
    bool grouped = false;  ///< or in order of time

    /// Of one copy of the features with values of this size, dense or sparse, whichever is less.
    [[nodiscard]] double feature_bytes(double per_value = sizeof(double)) const {
        return rows * std::min(columns * per_value, entries * (per_value + 4));
    }
    /// Of a number for each row and class.
    [[nodiscard]] double score_bytes() const { return rows * classes * sizeof(double); }
};

}  // namespace mdcbench
