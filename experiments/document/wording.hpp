#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/phrases.hpp"
#include "core/support/unicode.hpp"

// Numbers and names as reports print them. Halves round up.
namespace mdcbench {

[[nodiscard]] double share_of(std::size_t part, std::size_t whole);

/// `value` in units of its last printed decimal: what a reader compares.
[[nodiscard]] double as_printed(double value, int decimals);
/// In the paper's style: .925, 1.00, 4.651.
[[nodiscard]] std::string score_text(double value, int decimals = 3);
/// 3.13e-02
[[nodiscard]] std::string p_text(double p);
/// Three digits, and no fewer than milliseconds allow: 0.004, 1.25, 312.
[[nodiscard]] std::string seconds_text(double seconds);

/// "A, B and C", or "A, B and 7 more" beyond `most` items.
[[nodiscard]] std::string listed(std::vector<std::string> items, std::size_t most = 12);

/// `text` broken at blanks into lines that are at most `most` wide, but for a single long word. Without
/// `width`, that is counted in a terminal's columns.
[[nodiscard]] std::vector<std::string> broken_lines(std::string_view text, double most,
                                                    double (*width)(std::string_view) = nullptr);

/// Whether the text has an ASCII letter or digit there.
[[nodiscard]] bool is_letter_at(std::string_view text, std::size_t at);

/// printable(text), cut to `most` characters with an ellipsis.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t most);
/// printable(text), as it may stand in an element or attribute of HTML or SVG.
[[nodiscard]] std::string markup_escaped(std::string_view text);

}  // namespace mdcbench
