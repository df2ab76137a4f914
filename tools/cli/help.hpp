#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/command.hpp"

namespace mdcbench::cli {

struct Term {
    std::string name;
    std::string meaning;
};

/// Breaks `text` at blanks. It starts in column `indent`, and so does each later line.
[[nodiscard]] std::string wrap_words(std::string_view text, std::size_t indent);
/// A blank line, the heading, and the terms in two columns; nothing if there are none.
[[nodiscard]] std::string term_list(std::string_view heading, const std::vector<Term>& terms);

/// The list of commands; with a `group` such as "data", of its subcommands alone.
[[nodiscard]] std::string overview_help(std::span<const Command> commands, std::string_view group = {});
[[nodiscard]] std::string command_help(const Command& command);

/// The man page, in roff.
[[nodiscard]] std::string man_page(std::span<const Command> commands);
[[nodiscard]] std::string bash_completion(std::span<const Command> commands);

}  // namespace mdcbench::cli
