#include "core/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "core/support/phrases.hpp"

namespace mdcbench {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t best =
                std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0U : 1U)});
            diagonal = std::exchange(row[j + 1], best);
        }
    }
    return row.back();
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string nearest_name(std::string_view name, std::span<const std::string> candidates) {
    constexpr std::size_t compared_length = 100;  // keeps the quadratic distance quick on absurd names
    const std::string wanted = lower_case(name.substr(0, compared_length));
    std::string nearest;
    std::size_t least = std::numeric_limits<std::size_t>::max();
    for (const std::string& candidate : candidates) {
        const std::string other = lower_case(candidate.substr(0, compared_length));
        const std::size_t distance = edit_distance(wanted, other);
        const std::size_t shorter = std::min(wanted.size(), other.size());
        const bool is_near =
            distance <= std::min(wanted.size() / 2, std::max<std::size_t>(2, wanted.size() / 3)) ||
            (shorter >= 4 && wanted.compare(0, shorter, other, 0, shorter) == 0);
        if (is_near && distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates, std::string advice) {
    const std::string nearest = nearest_name(name, candidates);
    if (nearest.empty()) return advice.empty() ? "choose among " + some_names(candidates) : advice;
    if (!advice.empty())
        advice = " " + std::string(1, static_cast<char>(std::toupper(advice[0]))) + advice.substr(1);
    return "did you mean " + in_quotes(nearest) + "?" + advice;
}

std::string exact_number(double value) {
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

std::string_view take_until(std::string_view& rest, char separator) {
    const std::string_view part = rest.substr(0, rest.find(separator));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    return part;
}

}  // namespace mdcbench
