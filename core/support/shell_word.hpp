#pragma once

#include <string>
#include <string_view>

namespace mdcbench {

/// `text` as one word of a POSIX shell command, in quotes unless it needs none.
[[nodiscard]] std::string shell_word(std::string_view text);

}  // namespace mdcbench
