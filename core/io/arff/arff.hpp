#pragma once

#include <memory>

#include "core/io/table_reader.hpp"

namespace mdcbench {

/// Whether the first line that is no comment starts an ARFF header. It rewinds `input`.
[[nodiscard]] bool is_arff(TextInput& input);

/// Reads dense and sparse ARFF as Weka does, but for relational attributes.
[[nodiscard]] std::unique_ptr<TableReader> open_arff(TextInput input);

}  // namespace mdcbench
