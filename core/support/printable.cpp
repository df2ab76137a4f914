#include "core/support/printable.hpp"

#include <fmt/format.h>

#include "core/support/unicode.hpp"

namespace mdcbench {
namespace {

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
