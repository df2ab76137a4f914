#pragma once

#include <span>
#include <string>
#include <string_view>

namespace mdcbench {

/// Without blanks, tabs and line ends at either end.
[[nodiscard]] std::string_view trim(std::string_view text);
/// With the ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);

/// How many bytes must be inserted, removed or replaced to turn one text into the other.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);
/// The candidate that `name` is most likely a misspelling of, ignoring case; empty if none is near enough.
[[nodiscard]] std::string nearest_name(std::string_view name, std::span<const std::string> candidates);
/// The cure for an unknown name: "did you mean 'X'?" if a candidate is near, and then `advice`. If there is
/// neither, it lists the candidates.
[[nodiscard]] std::string did_you_mean(std::string_view name, std::span<const std::string> candidates,
                                       std::string advice = {});

/// The shortest decimal text that reads back as exactly `value`.
[[nodiscard]] std::string exact_number(double value);

/// Takes the text up to the next `separator`, or all of it, off `rest`. The separator is dropped.
[[nodiscard]] std::string_view take_until(std::string_view& rest, char separator);

[[nodiscard]] inline std::string_view take_line(std::string_view& rest) {
    return take_until(rest, '\n');
}

}  // namespace mdcbench
