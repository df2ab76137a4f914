#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/support/warning.hpp"
#include "core/table/table.hpp"

// Looks over typed columns for what a user should hear about.

namespace mdcbench {

/// Whether the cells of a column read like sentences or titles, and too few repeat for them to be categories.
[[nodiscard]] bool holds_free_text(const Column& column, std::size_t rows);

/// Whether a column of categories has rare ones that a model should neither learn one by one nor store.
[[nodiscard]] bool holds_rare_codes(const Column& column, std::size_t rows);

/// Throws InputError, without a file, on a text that is longer than max_text_bytes. `rows_before` are those
/// of the file that precede the column's.
void require_short_texts(const Column& column, std::size_t rows_before = 0);

/// Whether a column that nobody gave a type can serve as a feature. Empty columns and identifiers cannot;
/// they get a warning.
[[nodiscard]] bool screen_text(const Column& column, std::size_t rows, Warnings& warnings);

/// Whether the first `rows` cells of a column are row numbers or ids. That takes less evidence where a data
/// frame puts its index.
[[nodiscard]] bool numbers_the_rows(const Column& column, std::size_t rows, bool where_index_stands);

/// Warns of a class that may be a mark for a missing cell.
void screen_missing_marks(const Column& target, Warnings& warnings);

/// Warns of classes in a test file that the training file lacks. Throws InputError, without a file, if the
/// two share none.
void screen_test_classes(const Column& training, const Column& test, std::size_t test_rows,
                         Warnings& warnings);

/// The warning for a target whose new rows have `unseen` classes besides the `trained` ones.
[[nodiscard]] Warning new_classes_warning(const std::string& target, std::span<const std::string> unseen,
                                          std::span<const std::string> trained);

/// Warns of categories such as 3.1 and 3.10.
void screen_spelling(const Column& column, Warnings& warnings);

/// Warns of missing cells, with their counts.
void screen_missing(const Table& features, Warnings& warnings);

}  // namespace mdcbench
