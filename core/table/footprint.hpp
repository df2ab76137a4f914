#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/support/job_size.hpp"
#include "core/table/labelled_table.hpp"
#include "mdcbench/features.hpp"

namespace mdcbench {

[[nodiscard]] JobSize job_size(const Features& x, const Targets& y);
/// Roughly the same for all rows of a table, before they are encoded. `encoded_columns` is Encoding::cols().
[[nodiscard]] JobSize job_size(const LabelledTable& data, std::size_t encoded_columns);

/// In proportion to the time of a fit, whatever the method.
[[nodiscard]] double fit_cost(const JobSize& job);

/// What to say before these methods search the table's rows exactly, if that may take minutes.
[[nodiscard]] std::optional<std::string> long_search_warning(const LabelledTable& data,
                                                             const std::vector<std::string>& methods);

}  // namespace mdcbench
