#pragma once

#include "core/io/read_options.hpp"
#include "core/table/labelled_table.hpp"

namespace mdcbench {

/// Gives `data`, which has its targets, the rows' groups, times, weights and ids. `columns` are the group,
/// the time and the ids that `options` name, in this order. Throws InputError, without a file.
void set_row_metadata(LabelledTable& data, std::span<Column> columns, std::vector<double> weights,
                      const ReadOptions& options);

}  // namespace mdcbench
