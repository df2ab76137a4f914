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

/// Warns if a numeric feature looks like a row number.
void screen_numbers(const Column& column, std::size_t rows, std::vector<std::string>& warnings);

/// Warns if categories differ only in how they are spelled.
void screen_spelling(const Column& column, std::vector<std::string>& warnings);

/// Warns of missing cells, with their counts.
void screen_missing(const Table& features, std::vector<std::string>& warnings);

}  // namespace mdcbench
