#include "experiments/document/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/support/printable.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

/// Lifts a half that binary rounding left just short.
constexpr double half_up = 1 + 1e-13;

struct CodeRange {
    char32_t first;
    char32_t last;
    std::size_t width;
};

// Combining marks and joiners, then the East Asian scripts and emoji.
constexpr auto odd_widths = std::to_array<CodeRange>({{0x0300, 0x036f, 0},
                                                      {0x200b, 0x200f, 0},
                                                      {0xfe00, 0xfe0f, 0},
                                                      {0x1100, 0x115f, 2},
                                                      {0x2e80, 0xa4cf, 2},
                                                      {0xac00, 0xd7a3, 2},
                                                      {0xf900, 0xfaff, 2},
                                                      {0xff00, 0xff60, 2},
                                                      {0x1f300, 0x1faff, 2},
                                                      {0x20000, 0x3fffd, 2}});

}  // namespace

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

std::vector<std::string_view> characters_of(std::string_view text) {
    std::vector<std::string_view> characters;
    while (!text.empty()) {
        std::size_t length = 1;
        while (length < text.size() && (static_cast<unsigned char>(text[length]) & 0xc0U) == 0x80) ++length;
        characters.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return characters;
}

char32_t code_point(std::string_view character) {
    char32_t code = static_cast<unsigned char>(character.front());
    if (character.size() > 1) code &= 0x7fU >> character.size();
    for (const char byte : character.substr(1))
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
    return code;
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    for (const std::string_view character : characters_of(text)) {
        const char32_t code = code_point(character);
        const auto* odd = std::find_if(odd_widths.begin(), odd_widths.end(), [&](const CodeRange& range) {
            return code >= range.first && code <= range.last;
        });
        width += odd == odd_widths.end() ? 1 : odd->width;
    }
    return width;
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
