#pragma once

#include <string>
#include <string_view>

namespace mdcbench {

/// `text` with every control character, line ends included, and every byte that is not UTF-8 shown
/// as an escape (\n, \x1b). For a user's text that must stay on one line.
[[nodiscard]] std::string printable(std::string_view text);
/// The same, but line ends and tabs pass.
[[nodiscard]] std::string printable_lines(std::string_view text);

}  // namespace mdcbench
