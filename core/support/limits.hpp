#pragma once

#include <cstddef>
#include <string>

// Inputs beyond these limits are refused. docs/guides/input.md lists them.

namespace mdcbench {

constexpr std::size_t max_file_bytes = std::size_t{4} << 30U;  ///< of a file read whole, and of its cells
constexpr std::size_t max_row_bytes = std::size_t{64} << 20U;
constexpr std::size_t max_text_bytes = 1'000'000;  ///< of one cell of free text
constexpr std::size_t max_rows = 100'000'000;
constexpr std::size_t max_columns = 1'000'000;  ///< in a file, and after encoding
constexpr std::size_t max_targets = 10'000;
constexpr std::size_t max_classes = 1'000;  ///< of one target

/// The bytes that this process may use: the least of the machine's memory and its own limits.
[[nodiscard]] double memory_limit();

/// Throws InputError if `bytes` is above memory_limit(); `what` is the subject of "needs about 9 GB".
void require_memory(double bytes, const std::string& what);

/// Throws InputError if a table that has grown to `rows` and `bytes` while being read is beyond a limit.
void check_table_size(const std::string& file, std::size_t rows, double bytes);

}  // namespace mdcbench
