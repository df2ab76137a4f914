#pragma once

#include <span>

#include "core/io/read.hpp"

namespace mdcbench {

/// In a target that holds numbers, makes NA, NaN and the like missing cells rather than classes.
void clear_missing_marks(Column& target, std::size_t rows);

/// Sets the classes and their names in `data` from nominal columns, whose missing cells are blank.
/// Throws InputError, without a file, on too many classes or on a `positive` that names none.
void set_targets(LabelledTable& data, Table targets, std::span<const PositiveClass> positive);
/// Its last step alone, which takes the categories as they stand.
void set_classes(LabelledTable& data, Table targets, std::span<const PositiveClass> positive);

}  // namespace mdcbench
