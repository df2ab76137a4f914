#pragma once

#include <string>
#include <string_view>

namespace mdcbench {

[[nodiscard]] bool is_utf8(std::string_view text);
[[nodiscard]] std::string from_windows_1252(std::string_view text);
/// Converts the whole characters at the front of `bytes` and removes them from it.
[[nodiscard]] std::string take_utf16(std::string& bytes, bool big_endian);

/// With each Latin letter and the separate accent after it, as macOS writes them, as one character.
[[nodiscard]] std::string with_joined_accents(std::string_view text);

/// Equal for texts that a reader would take for the same: it ignores blanks, letter case and accents
/// (Latin, Greek and Cyrillic), character width and a final full stop.
[[nodiscard]] std::string loose_key(std::string_view text);

}  // namespace mdcbench
