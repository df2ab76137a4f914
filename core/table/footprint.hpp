#pragma once

#include <cstddef>

#include "core/table/labelled_table.hpp"

// Rough sizes of a fit on `data`, whatever the method.

namespace mdcbench {

/// In proportion to its time.
[[nodiscard]] double fit_cost(const LabelledTable& data);
/// Its memory; SFAM takes somewhat more. `encoded_columns` is Encoding::cols().
[[nodiscard]] double fit_bytes(const LabelledTable& data, std::size_t encoded_columns);

}  // namespace mdcbench
