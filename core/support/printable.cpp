#include "core/support/printable.hpp"

#include <fmt/format.h>

namespace mdcbench {
namespace {

/// The length of the UTF-8 character that starts `text`, or 0 if it is malformed or a control.
std::size_t printable_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    if (byte(0) < 0x80) return byte(0) >= 0x20 && byte(0) != 0x7f ? 1 : 0;
    if (byte(0) < 0xc2 || byte(0) > 0xf4) return 0;
    const std::size_t length = byte(0) < 0xe0 ? 2 : byte(0) < 0xf0 ? 3 : 4;
    if (text.size() < length) return 0;
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xc0) != 0x80) return 0;
    }
    const bool c1_control = byte(0) == 0xc2 && byte(1) < 0xa0;
    const bool overlong = (byte(0) == 0xe0 && byte(1) < 0xa0) || (byte(0) == 0xf0 && byte(1) < 0x90);
    return c1_control || overlong ? 0 : length;
}

std::string escape_controls(std::string_view text, bool keep_layout) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        const char first = text.front();
        if (length > 0) {
            result += text.substr(0, length);
        } else if (first == '\n') {
            result += keep_layout ? "\n" : "\\n";
        } else if (first == '\t') {
            result += keep_layout ? "\t" : "\\t";
        } else {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(first));
        }
        text.remove_prefix(length > 0 ? length : 1);
    }
    return result;
}

}  // namespace

std::string printable(std::string_view text) {
    return escape_controls(text, false);
}

std::string printable_lines(std::string_view text) {
    return escape_controls(text, true);
}

}  // namespace mdcbench
