#include "core/io/csv/csv_write.hpp"

#include <algorithm>

#include "core/io/csv/csv_fields.hpp"
#include "core/support/numbers.hpp"

namespace mdcbench {
namespace {

/// Apostrophes in front do not count, so that a text that only looks guarded gets a guard of its own.
bool needs_guard(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    std::string_view rest = text;
    return take_symbol(rest, "=+-@\t\r") && !rest.empty() && !plain_number(text);
}

}  // namespace

std::string csv_field(std::string_view text) {
    const std::string_view guard = needs_guard(text) ? "'" : "";
    const bool bare = text.find_first_of(",;|\t\"\r\n") == std::string_view::npos &&
                      without_blanks(text) == text && !starts_remark(text);
    if (bare) return std::string(guard).append(text);
    std::string field = std::string("\"").append(guard);
    for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

std::string csv_line(std::span<const std::string> fields) {
    std::string line;
    for (const std::string& field : fields) line.append(csv_field(field)).push_back(',');
    if (!line.empty()) line.pop_back();
    return line + '\n';
}

std::string_view without_guard(std::string_view field) {
    return field.starts_with('\'') && needs_guard(field) ? field.substr(1) : field;
}

}  // namespace mdcbench
