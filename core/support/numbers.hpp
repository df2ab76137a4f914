#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace mdcbench {

enum class DecimalMark { point, comma };

/// A finite number as programs write it (-1.5, +2, 3e-4), and nothing else.
[[nodiscard]] std::optional<double> plain_number(std::string_view text);

/// A finite number as people write it: with this decimal mark, and perhaps with thousands separators,
/// a currency or per-cent sign, or brackets or a final minus for a negative amount.
[[nodiscard]] std::optional<double> written_number(std::string_view text, DecimalMark mark);

/// Whether it is one with either mark.
[[nodiscard]] bool is_written_number(std::string_view text);

/// Whether `text` is how some program marks a missing number: NA, NaN, null, #N/A and the like.
[[nodiscard]] bool marks_missing_number(std::string_view text);

/// The same, or how a person leaves one out: nothing, a dash or "none".
[[nodiscard]] bool stands_for_no_number(std::string_view text);

/// Removes the digits at the front of `text` and returns them.
std::string_view take_digits(std::string_view& text);
/// Removes the first character of `text` if it is one of `symbols`.
bool take_symbol(std::string_view& text, std::string_view symbols);

/// What std::from_chars reads, if that is all of the text.
template <typename Number>
[[nodiscard]] std::optional<Number> whole_text_as(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace mdcbench
