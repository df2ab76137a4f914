#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cli/command.hpp"

namespace mdcbench::cli {

/// Reads the words after a command's name; nothing if they ask for help. Throws InputError.
[[nodiscard]] std::optional<Arguments> parse_arguments(const Command& command,
                                                       const std::vector<std::string>& words);

}  // namespace mdcbench::cli
