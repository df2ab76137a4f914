#pragma once

#include <string>

#include "core/table/labelled_table.hpp"

namespace mdcbench {

/// A SHA-256 of all that a result can depend on: cells, classes, names and row metadata; not paths or folds.
[[nodiscard]] std::string content_hash(const LabelledTable& data);

}  // namespace mdcbench
