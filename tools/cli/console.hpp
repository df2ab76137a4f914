#pragma once

#include <atomic>
#include <string_view>

#include "core/support/printable.hpp"
#include "core/support/warning.hpp"

namespace mdcbench::cli {

/// Writes results to standard output. Line ends and tabs pass; other control characters are escaped.
/// Throws std::runtime_error if the write fails.
void print(std::string_view text);
/// Writes data (CSV, JSON) to standard output: like print on a terminal, else byte for byte.
void print_data(std::string_view bytes);

/// Writes a line to standard error, escaped as by print.
void note(std::string_view message);
/// What to note if a signal stops the command.
inline std::atomic<const char*> stop_message = nullptr;
/// How warnings and errors name an option: as a flag, unless the command takes its options from a config.
inline OptionStyle option_style = OptionStyle::flag;

/// Whether standard error is a terminal, so that show_progress shows anything.
[[nodiscard]] bool progress_is_visible();
/// Replaces the progress line on standard error. Any other output, or an empty `line`, erases it.
void show_progress(std::string_view line);

}  // namespace mdcbench::cli
