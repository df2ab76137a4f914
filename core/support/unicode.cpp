#include "core/support/unicode.hpp"

#include <array>
#include <cstddef>

namespace mdcbench {
namespace {

constexpr char32_t not_a_character = 0xffffffff;
constexpr char32_t replacement_character = 0xfffd;

bool between(char32_t code, char32_t first, char32_t last) {
    return code >= first && code <= last;
}

bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80;
}

/// Removes one UTF-8 character from a text that is not empty, or one byte if it is invalid.
char32_t take_character(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80) return lead;
    const std::size_t more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc2 || lead > 0xf4 || text.size() < more) return not_a_character;
    char32_t code = lead & (0x3fU >> more);
    for (const char byte : text.substr(0, more)) {
        if (!continues_character(byte)) return not_a_character;
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
    if (!between(code, least[more], 0x10ffff) || between(code, 0xd800, 0xdfff)) return not_a_character;
    text.remove_prefix(more);
    return code;
}

void append_character(std::string& text, char32_t code) {
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::array<char32_t, 4> lead{0, 0xc0, 0xe0, 0xf0};
    text += static_cast<char>(lead[more] | code >> (6 * more));
    for (unsigned i = more; i-- > 0;) text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3fU));
}

char32_t plain_letter(char32_t code) {
    // The base letters of U+00C0 to U+017F; a full stop where there is none.
    constexpr std::string_view bases =
        "aaaaaa.ceeeeiiii.nooooo.ouuuuy..aaaaaa.ceeeeiiii.nooooo.ouuuuy.y"
        "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.lllllll"
        "lllnnnnnn...oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
    static_assert(bases.size() == 0x180 - 0xc0);
    if (between(code, 0xc0, 0x17f) && bases[code - 0xc0] != '.')
        return static_cast<char32_t>(bases[code - 0xc0]);
    if (between(code, 0xff01, 0xff5e)) code -= 0xfee0;  // full-width ASCII
    const bool capital = between(code, 'A', 'Z') || code == 0xc6 || code == 0xd0 || code == 0xde ||
                         between(code, 0x391, 0x3a9) || between(code, 0x410, 0x42f);
    if (capital) return code + 0x20;
    return between(code, 0x400, 0x40f) ? code + 0x50 : code;
}

/// The one character for an ASCII letter with a combining accent, or 0.
char32_t accented_letter(char32_t letter, char32_t accent) {
    // An accent, then pairs of a letter and its accented form, for U+00C0 to U+017F.
    constexpr auto table = std::to_array<std::u32string_view>({
        U"\u0300AÀEÈIÌOÒUÙaàeèiìoòuù",
        U"\u0301AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzź",
        U"\u0302AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷ",
        U"\u0303AÃNÑOÕaãnñoõIĨiĩUŨuũ",
        U"\u0304AĀaāEĒeēIĪiīOŌoōUŪuū",
        U"\u0306AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭ",
        U"\u0307CĊcċEĖeėGĠgġIİZŻzż",
        U"\u0308AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸ",
        U"\u030aAÅaåUŮuů",
        U"\u030bOŐoőUŰuű",
        U"\u030cCČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzž",
        U"\u0327CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţ",
        U"\u0328AĄaąEĘeęIĮiįUŲuų",
    });
    for (const std::u32string_view row : table) {
        const std::size_t at = row.front() == accent && letter < 0x80 ? row.find(letter) : row.npos;
        if (at != row.npos) return row[at + 1];
    }
    return 0;
}

bool is_unseen(char32_t code) {
    return code <= ' ' || code == 0xa0 || between(code, 0x300, 0x36f) || between(code, 0x2000, 0x200f) ||
           code == 0x202f || code == 0x3000 || code == 0xfeff;
}

}  // namespace

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        if (take_character(text) == not_a_character) return false;
    }
    return true;
}

std::string from_windows_1252(std::string_view text) {
    // 0x80 to 0x9f; all other bytes are their own code points.
    constexpr std::u32string_view upper = U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
    static_assert(upper.size() == 32);
    std::string result;
    for (const char byte : text) {
        const char32_t code = static_cast<unsigned char>(byte);
        append_character(result, between(code, 0x80, 0x9f) ? upper[code - 0x80] : code);
    }
    return result;
}

std::string take_utf16(std::string& bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) {
        const char32_t first = static_cast<unsigned char>(bytes[at]);
        const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
        return static_cast<char32_t>(big_endian ? first << 8U | second : second << 8U | first);
    };
    std::string result;
    std::size_t at = 0;
    for (; at + 2 <= bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (between(code, 0xd800, 0xdbff)) {
            if (at + 4 > bytes.size()) break;
            if (between(unit(at + 2), 0xdc00, 0xdfff)) {
                at += 2;
                code = 0x10000 + ((code - 0xd800) << 10U) + (unit(at) - 0xdc00);
            }
        }
        append_character(result, between(code, 0xd800, 0xdfff) ? replacement_character : code);
    }
    bytes.erase(0, at);
    return result;
}

std::string with_joined_accents(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::string_view before = text;
        const char32_t code = take_character(text);
        if (const char32_t joined =
                result.empty() ? 0 : accented_letter(static_cast<unsigned char>(result.back()), code)) {
            result.pop_back();
            append_character(result, joined);
        } else {
            result += before.substr(0, before.size() - text.size());
        }
    }
    return result;
}

std::string loose_key(std::string_view text) {
    std::string key;
    while (!text.empty()) {
        const char32_t code = take_character(text);
        if (is_unseen(code)) continue;
        append_character(key, code == not_a_character ? replacement_character : plain_letter(code));
    }
    if (key.size() > 1 && key.back() == '.') key.pop_back();
    return key;
}

}  // namespace mdcbench
