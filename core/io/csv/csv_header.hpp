#pragma once

#include <cstddef>
#include <span>

#include "core/io/csv/csv_fields.hpp"
#include "core/io/csv/csv_layout.hpp"

namespace mdcbench {

/// Finds the titles and the header in the first records of a file, whose rows fill `used` columns, and enters
/// them in `layout`. Returns the index of the first row.
std::size_t find_header(std::span<const CsvRecord> sample, std::size_t used, const TextFormat& format,
                        CsvLayout& layout);

}  // namespace mdcbench
