#pragma once

#include "core/table/class_columns.hpp"

namespace mdcbench {

/// The classes of a Stack's model.
[[nodiscard]] const ClassColumns& stack_columns(const Model& model);

}  // namespace mdcbench
