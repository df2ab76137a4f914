#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mdcbench {

/// The words of a UTF-8 text, in order, with letter case and compatible characters folded (NFKC_Casefold). A
/// word is a run of letters, marks and digits, or one symbol such as an emoji. ICU's dictionaries divide the
/// runs of scripts that have no blanks, such as Chinese, Japanese and Thai. Malformed bytes part words.
[[nodiscard]] std::vector<std::string> words_of(std::string_view text);

/// About how many words a reader would count: the parts between blanks that have a letter, so ORD-17-B is
/// one. In scripts without blanks the dictionaries count.
[[nodiscard]] std::size_t prose_length(std::string_view text);

}  // namespace mdcbench
