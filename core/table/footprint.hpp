#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/table/labelled_table.hpp"
#include "mdcbench/features.hpp"

namespace mdcbench {

/// The size of the training data, as far as the time and memory of a fit depend on it.
struct JobSize {
    double rows = 1;
    double columns = 1;
    double entries = 1;  ///< non-zeros in a row
    double targets = 1;
    double classes = 1;    ///< of all targets
    bool grouped = false;  ///< or in order of time, or weighted: a forest is then cross-fitted

    /// Of one copy of the features, dense or sparse, and of a score for each row and class. Any fit needs
    /// that much. A method that needs far more checks for it where it allocates it.
    [[nodiscard]] double least_bytes() const {
        return rows * (std::min(columns, 1.5 * entries) + classes) * sizeof(double);
    }
};

[[nodiscard]] JobSize job_size(const Features& x, const Targets& y);
/// Roughly the same for all rows of a table, before they are encoded. `encoded_columns` is Encoding::cols().
[[nodiscard]] JobSize job_size(const LabelledTable& data, std::size_t encoded_columns);

/// In proportion to the time of a fit, whatever the method.
[[nodiscard]] double fit_cost(const JobSize& job);

/// What to say before these methods search the table's rows exactly, if that may take minutes.
[[nodiscard]] std::optional<Warning> long_search_warning(const LabelledTable& data,
                                                         const std::vector<std::string>& methods);

}  // namespace mdcbench
