#pragma once

#include <span>
#include <string>
#include <string_view>

namespace mdcbench {

/// `text` as one field of a comma-separated file, quoted if need be. Text that a spreadsheet would take
/// for a formula (=1+1, @x, but not -1) gets an apostrophe in front, which our readers take off again.
[[nodiscard]] std::string csv_field(std::string_view text);

/// The fields joined by commas, with a line feed at the end.
[[nodiscard]] std::string csv_line(std::span<const std::string> fields);

/// An unquoted field without the apostrophe that csv_field would have added.
[[nodiscard]] std::string_view without_guard(std::string_view field);

}  // namespace mdcbench
