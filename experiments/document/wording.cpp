#include "experiments/document/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/support/printable.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

/// Added before rounding, so that a half that is stored as slightly less still rounds up.
constexpr double half_up = 1 + 1e-13;

}  // namespace

double share_of(std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
}

double as_printed(double value, int decimals) {
    return std::round(value * std::pow(10.0, decimals) * half_up);
}

std::string score_text(double value, int decimals) {
    const double rounded = as_printed(value, decimals) / std::pow(10.0, decimals);
    if (rounded == 1) return fmt::format("{:.{}f}", rounded, decimals - 1);
    const std::string text = fmt::format("{:.{}f}", std::abs(rounded), decimals);
    return (rounded < 0 ? "-" : "") + (text.starts_with("0.") ? text.substr(1) : text);
}

std::string p_text(double p) {
    return fmt::format("{:.2e}", p * half_up);
}

std::string seconds_text(double seconds) {
    int decimals = 3;
    for (const double threshold : {0.9995, 9.995, 99.95}) decimals -= seconds >= threshold ? 1 : 0;
    return fmt::format("{:.{}f}", seconds, decimals);
}

std::string listed(std::vector<std::string> items, std::size_t most) {
    if (items.size() > most + 1) {
        const std::size_t rest = items.size() - most;
        items.resize(most);
        items.push_back(fmt::format("{} more", rest));
    }
    if (items.size() < 2) return join(items, "");
    return join(std::span(items).first(items.size() - 1), ", ") + " and " + items.back();
}

std::vector<std::string> broken_lines(std::string_view text, double most, double (*width)(std::string_view)) {
    std::vector<std::string> lines(1);
    double used = 0;
    for (std::size_t first = 0, end = 0; first < text.size(); first = end) {
        end = std::min(text.find(' ', first + 1), text.size());
        const auto wide = [&](std::string_view part) {
            return width != nullptr ? width(part) : static_cast<double>(display_width(part));
        };
        std::string_view word = text.substr(first, end - first);
        if (first > 0 && used + wide(word) > most) {
            lines.emplace_back();
            used = 0;
            word.remove_prefix(1);
        }
        lines.back() += word;
        used += wide(word);
    }
    return lines;
}

bool is_letter_at(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] > 0 && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

std::string shortened(std::string_view text, std::size_t most) {
    std::string shown = printable(text);
    const std::vector<std::string_view> characters = characters_of(shown);
    if (characters.size() <= most) return shown;
    return shown.substr(0, static_cast<std::size_t>(characters[most - 1].data() - shown.data())) + "…";
}

std::string markup_escaped(std::string_view text) {
    const std::string shown = printable(text);
    std::string result;
    for (const std::string_view character : characters_of(shown)) {
        const char32_t code = code_point(character);
        if (character.find_first_of("<>&\"") != std::string_view::npos) {
            result += fmt::format("&#{};", static_cast<unsigned>(code));
        } else {
            const bool in_xml =
                code < 0xd800 || (code >= 0xe000 && code < 0xfffe) || (code > 0xffff && code < 0x110000);
            result += in_xml ? character : "\uFFFD";
        }
    }
    return result;
}

}  // namespace mdcbench
