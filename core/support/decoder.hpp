#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace mdcbench {

/// Turns bytes into UTF-8 with iconv, piece by piece.
class Decoder {
public:
    /// A byte that the encoding lacks becomes `unreadable`, and half a surrogate pair of UTF-16 becomes
    /// U+FFFD. Throws InputError, without a file, if iconv does not know the name.
    explicit Decoder(const std::string& encoding, std::string unreadable = "\ufffd");

    /// A character that `bytes` ends within comes with the next piece.
    [[nodiscard]] std::string decode(std::string_view bytes);
    /// After the last piece: what was held back, and `unreadable` if that piece ended within a character.
    [[nodiscard]] std::string finish();

private:
    std::shared_ptr<void> converter_;
    std::string unreadable_;
    bool utf16_;
    std::string pending_;
};

/// The encoding that a byte-order mark at the start of `bytes` stands for; empty if there is none.
[[nodiscard]] std::string marked_encoding(std::string_view bytes);

/// Whether these bytes read as Western European text in Windows-1252. Accented letters are scattered there,
/// while other scripts give whole words of them, or signs within words.
[[nodiscard]] bool could_be_western(std::string_view bytes);

/// `text` if it is UTF-8, else what it says in Windows-1252.
[[nodiscard]] std::string as_utf8(std::string_view text);

}  // namespace mdcbench
