#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

// Pieces of messages.

namespace mdcbench {

/// `text` in quotes for a message, shortened if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// "'a', 'b', 'c' and 7 more".
[[nodiscard]] std::string some_names(std::span<const std::string> names);

/// "1 row", "2 rows".
[[nodiscard]] std::string counted(std::size_t count, const std::string& noun);

}  // namespace mdcbench
