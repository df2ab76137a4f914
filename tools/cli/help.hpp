#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/cli/command.hpp"

namespace mdcbench::cli {

/// The list of commands; with a `group` such as "data", of its subcommands alone.
[[nodiscard]] std::string overview_help(std::span<const Command> commands, std::string_view group = {});
[[nodiscard]] std::string command_help(const Command& command);

/// The man page, in roff.
[[nodiscard]] std::string man_page(std::span<const Command> commands);
[[nodiscard]] std::string bash_completion(std::span<const Command> commands);

}  // namespace mdcbench::cli
