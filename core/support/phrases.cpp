#include "core/support/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/support/text.hpp"

namespace mdcbench {

std::string in_quotes(std::string_view text) {
    std::size_t shown = 60;
    if (text.size() <= shown) return fmt::format("'{}'", text);
    while (shown > 0 && (static_cast<unsigned char>(text[shown]) & 0xc0U) == 0x80) --shown;  // mid-character
    return fmt::format("'{}...'", text.substr(0, shown));
}

std::string some_names(std::span<const std::string> names) {
    std::vector<std::string> shown;
    std::size_t length = 0;
    while (shown.size() < std::min<std::size_t>(names.size(), 8) && length < 60) {
        length += shown.emplace_back(in_quotes(names[shown.size()])).size();
    }
    const std::string text = join(shown, ", ");
    return shown.size() < names.size() ? fmt::format("{} and {} more", text, names.size() - shown.size())
                                       : text;
}

std::string counted(std::size_t count, const std::string& noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace mdcbench
