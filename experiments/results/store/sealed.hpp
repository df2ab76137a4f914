#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// A sealed file is the line "mdcbench KIND", a line with the SHA-256 of all that follows, a line with the
// format's version, and the content. It is not synced: the checksum tells if a power cut has harmed it.

namespace mdcbench {

void write_sealed(const std::filesystem::path& path, std::string_view kind, std::string_view content);
/// The same, but synced, and only if there is no such file yet. Says whether it wrote.
[[nodiscard]] bool create_sealed(const std::filesystem::path& path, std::string_view kind,
                                 std::string_view content);

/// The content; nothing if the file is absent or damaged. Throws InputError if its format is newer.
[[nodiscard]] std::optional<std::string> read_sealed(const std::filesystem::path& path,
                                                     std::string_view kind);

}  // namespace mdcbench
