#pragma once

#include <string>
#include <string_view>

namespace mdcbench {

[[nodiscard]] bool is_utf8(std::string_view text);
[[nodiscard]] std::string from_windows_1252(std::string_view text);
/// Converts the whole characters at the front of `bytes` and removes them from it.
[[nodiscard]] std::string take_utf16(std::string& bytes, bool big_endian);

/// Equal for texts that a reader would take for the same: it ignores blanks, letter case and accents
/// (Latin, Greek and Cyrillic), character width and a final full stop.
[[nodiscard]] std::string loose_key(std::string_view text);

}  // namespace mdcbench
