#pragma once

#include "core/io/column_roles.hpp"

namespace mdcbench {

// Decides which columns of a table become features, and how each is encoded.

/// Whether the feature at this position is listed as free text, or has no listed kind and reads like one.
[[nodiscard]] bool is_free_text(const Column& column, std::size_t rows, const ColumnRoles& roles,
                                std::size_t feature);

/// Makes one category of each value's spellings, and missing cells of the marks for those.
void tidy_cells(Column& column, std::size_t rows, Warnings& warnings);

/// Tidies the features' cells, and gives each feature its treatment.
void treat_features(Table& features, const ColumnRoles& roles, Warnings& warnings);

/// The time column as a feature, if it has an hour, a weekday or a month to learn from.
[[nodiscard]] std::optional<Column> time_feature(const Table& table, const ColumnRoles& roles);

/// Moves the features in `table`, and then `time`, into `data`. With `screens` it leaves out row numbers and
/// copies of a target. Throws InputError, without a file, if no feature is left.
void set_features(LabelledTable& data, Table table, const ColumnRoles& roles, const FileFacts& facts,
                  bool screens, std::optional<Column> time);

}  // namespace mdcbench
