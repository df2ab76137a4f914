#include "core/support/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace mdcbench {
namespace {

struct Character {
    utf8proc_int32_t code = 0;
    std::size_t length = 0;  ///< 0 if it is malformed
};

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

Character first_character(std::string_view text) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
    return {code, length > 0 ? static_cast<std::size_t>(length) : 0};
}

std::string_view after_ascii(std::string_view text) {
    return {std::find_if(text.begin(), text.end(), [](char byte) { return (byte & 0x80) != 0; }), text.end()};
}

/// A text that is not UTF-8 stays as it is.
std::string normalised(std::string_view text, int options) {
    utf8proc_uint8_t* result = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(bytes_of(text), std::ssize(text), &result, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
    return length < 0 ? std::string(text) : std::string(result, result + length);
}

/// Marks outside this block, such as the vowels of Devanagari, make another word.
bool is_accent(utf8proc_int32_t code) {
    return code >= 0x300 && code <= 0x36f;
}

}  // namespace

bool is_utf8(std::string_view text) {
    while (!(text = after_ascii(text)).empty()) {
        const std::size_t length = first_character(text).length;
        if (length == 0) return false;
        text.remove_prefix(length);
    }
    return true;
}

std::size_t printable_length(std::string_view text) {
    const auto [code, length] = first_character(text);
    return length > 0 && utf8proc_category(code) != UTF8PROC_CATEGORY_CC ? length : 0;
}

std::string with_joined_accents(std::string_view text) {
    return after_ascii(text).empty() ? std::string(text) : normalised(text, UTF8PROC_COMPOSE);
}

std::string loose_key(std::string_view text) {
    const std::string folded = normalised(
        text, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | UTF8PROC_LUMP);
    std::string key;
    for (std::string_view rest = folded; !rest.empty();) {
        const auto [code, length] = first_character(rest);
        const std::string_view letter = rest.substr(0, std::max<std::size_t>(length, 1));
        if (length == 0 || (code > ' ' && code != '_' && !is_accent(code))) key += letter;
        rest.remove_prefix(letter.size());
    }
    if (key.size() > 1 && key.back() == '.') key.pop_back();
    return key;
}

std::vector<std::string_view> characters_of(std::string_view text) {
    std::vector<std::string_view> characters;
    for (; !text.empty(); text.remove_prefix(characters.back().size()))
        characters.push_back(text.substr(0, std::max<std::size_t>(first_character(text).length, 1)));
    return characters;
}

char32_t code_point(std::string_view character) {
    return static_cast<char32_t>(first_character(character).code);
}

std::size_t display_width(std::string_view text) {
    int width = 0;
    for (const std::string_view character : characters_of(text))
        width += utf8proc_charwidth(first_character(character).code);
    return static_cast<std::size_t>(width);
}

}  // namespace mdcbench
