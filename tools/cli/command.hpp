#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/support/lists.hpp"

// The parser, --help, the man page and the bash completion all work from these descriptions.
// Each file commands/NAME.cpp defines NAME_commands(), which all_commands() lists.

namespace mdcbench::cli {

/// The items of A,B,C, where \, is a comma. `key` is for the error about an empty one.
[[nodiscard]] std::vector<std::string> list_items(const std::string& value, const std::string& key);

/// Throws InputError about the option of this name.
[[noreturn]] void refuse_option(std::string_view name, std::string cause, std::string cure = {});

enum class Arity { one, any };

/// A positional argument. Only a command's last may be repeated.
struct Argument {
    std::string name;  ///< in capitals, as the usage line shows it: "FILE"
    std::string help;
    Arity arity = Arity::one;
};

struct Option {
    std::string name;   ///< without the dashes: "out"
    std::string value;  ///< the value's name in capitals ("DIR" completes folders); empty for a switch
    std::string help;
    bool required = false;
    bool repeatable = false;
    bool may_stand_alone = false;  ///< with no value, which then reads as empty
};

/// What the user gave, by an argument's name ("FILE") or an option's ("out").
class Arguments {
public:
    void add(std::string name, std::string value) { given_.emplace_back(std::move(name), std::move(value)); }

    [[nodiscard]] bool has(std::string_view name) const;
    /// The value of something required.
    [[nodiscard]] std::string text(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> optional_text(std::string_view name) const;
    /// Every value of something repeatable, in order.
    [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
    /// The items of "A,B,C", trimmed; `\,` is a comma within an item. Empty if not given.
    [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
    /// Throws InputError unless the value is a whole number from `least` to `most`.
    [[nodiscard]] std::optional<std::uint64_t> whole_number(
        std::string_view name, std::uint64_t least = 0,
        std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
    /// Throws InputError unless the value is a finite number.
    [[nodiscard]] std::optional<double> number(std::string_view name) const;

private:
    std::vector<std::pair<std::string, std::string>> given_;
};

enum class Status { done = 0, failed = 1, bad_input = 2 };

struct Command {
    std::string name;         ///< "run", or two words for a subcommand: "data fetch"
    std::string summary;      ///< one short line, with a capital and no full stop
    std::string description;  ///< optional sentences; a line end starts a new paragraph
    std::vector<Argument> arguments;
    std::vector<Option> options;
    std::vector<std::string> examples;  ///< whole command lines: "mdcbench data fetch Enb"
    /// An InputError ends the program with Status::bad_input, any other exception with Status::failed.
    std::function<Status(const Arguments&)> run;
};

/// --threads N. The program calls set_thread_count before it runs a command that lists this option.
[[nodiscard]] Option threads_option();

/// In the order in which --help lists them.
[[nodiscard]] std::vector<Command> all_commands();

/// Reads the words after a command's name; nothing if they ask for help. Throws InputError.
[[nodiscard]] std::optional<Arguments> parse_arguments(const Command& command,
                                                       const std::vector<std::string>& words);

}  // namespace mdcbench::cli
