#pragma once

#include <string_view>

namespace mdcbench {

/// The text of a file built into the program, by its path from the project's root
/// ("configs/catalog.json"). core/CMakeLists.txt lists the files.
[[nodiscard]] std::string_view embedded_file(std::string_view path);

/// The release, as "major.minor.patch".
[[nodiscard]] std::string_view program_version();

}  // namespace mdcbench
