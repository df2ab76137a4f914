#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/table/table.hpp"

// Looks over typed columns for what a user should hear about.

namespace mdcbench {

/// Whether a column that nobody gave a type can serve as a feature. Empty columns, identifiers and free
/// text cannot; they get a warning.
[[nodiscard]] bool screen_text(const Column& column, std::size_t rows, std::vector<std::string>& warnings);

/// Whether a column that stands where a data frame puts its index is one; it then gets a warning.
[[nodiscard]] bool screen_index(const Column& column, std::vector<std::string>& warnings);

/// Whether the first `rows` cells of a numeric feature look like row numbers; it then gets a warning.
bool screen_numbers(const Column& column, std::size_t rows, std::vector<std::string>& warnings);

/// Warns of a class that may be a mark for a missing cell.
void screen_missing_marks(const Column& target, std::vector<std::string>& warnings);

/// Warns of classes in a test file that the training file lacks. Throws InputError, without a file, if the
/// two share none.
void screen_test_classes(const Column& training, const Column& test, std::size_t test_rows,
                         std::vector<std::string>& warnings);

/// Warns if categories differ only in how they are spelled.
void screen_spelling(const Column& column, std::vector<std::string>& warnings);

/// Warns of missing cells, with their counts.
void screen_missing(const Table& features, std::vector<std::string>& warnings);

}  // namespace mdcbench
