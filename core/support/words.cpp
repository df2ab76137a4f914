#include "core/support/words.hpp"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>

namespace mdcbench {
namespace {

void require_icu(UErrorCode status) {
    if (U_FAILURE(status) != 0)
        throw std::runtime_error(std::string("ICU cannot find the words of a text: ") + u_errorName(status));
}

icu::UnicodeString folded_text(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* const folding = icu::Normalizer2::getNFKCCasefoldInstance(status);
    require_icu(status);
    return folding->normalize(icu::UnicodeString::fromUTF8({text.data(), static_cast<int>(text.size())}),
                              status);
}

bool has_category(UChar32 code, std::uint32_t mask) {
    return (U_GET_GC_MASK(code) & mask) != 0;
}

bool is_written_without_blanks(UChar32 code) {
    constexpr UChar32 thai = 0xe00;  // the first such script
    if (code < thai || !has_category(code, U_GC_L_MASK)) return false;
    const int kind = u_getIntPropertyValue(code, UCHAR_LINE_BREAK);
    return kind == U_LB_COMPLEX_CONTEXT || kind == U_LB_IDEOGRAPHIC;
}

void add_dictionary_words(const icu::UnicodeString& run, std::vector<std::string>& words) {
    thread_local const std::unique_ptr<icu::BreakIterator> breaks = [] {
        UErrorCode status = U_ZERO_ERROR;
        std::unique_ptr<icu::BreakIterator> made(
            icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
        require_icu(status);
        return made;
    }();
    breaks->setText(run);
    for (int first = 0, last = breaks->next(); last != icu::BreakIterator::DONE; last = breaks->next()) {
        run.tempSubStringBetween(first, last).toUTF8String(words.emplace_back());
        first = last;
    }
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
    constexpr std::uint32_t in_word = U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK;
    constexpr UChar32 malformed = 0xfffd;
    const icu::UnicodeString folded = folded_text(text);
    std::vector<std::string> words;
    for (int first = 0, last = 0; first < folded.length(); first = last) {
        bool needs_dictionary = false;
        for (; last < folded.length(); last += U16_LENGTH(folded.char32At(last))) {
            if (!has_category(folded.char32At(last), in_word)) break;
            needs_dictionary = needs_dictionary || is_written_without_blanks(folded.char32At(last));
        }
        if (last == first) {
            const UChar32 code = folded.char32At(first);
            last += U16_LENGTH(code);
            if (code == malformed || !has_category(code, U_GC_SO_MASK | U_GC_SC_MASK)) continue;
        }
        const icu::UnicodeString run = folded.tempSubStringBetween(first, last);
        if (needs_dictionary) {
            add_dictionary_words(run, words);
        } else {
            run.toUTF8String(words.emplace_back());
        }
    }
    return words;
}

std::size_t prose_length(std::string_view text) {
    const icu::UnicodeString folded = folded_text(text);
    std::size_t count = 0;
    bool counted = false;  // the part that is being read
    for (int at = 0; at < folded.length(); at += U16_LENGTH(folded.char32At(at))) {
        const UChar32 code = folded.char32At(at);
        // The dictionaries take a person's name for up to three words, and it should count as two.
        if (is_written_without_blanks(code)) return std::max<std::size_t>(words_of(text).size(), 2) - 1;
        if (u_isUWhiteSpace(code) != 0) counted = false;
        if (counted || !has_category(code, U_GC_L_MASK)) continue;
        counted = true;
        ++count;
    }
    return count;
}

}  // namespace mdcbench
