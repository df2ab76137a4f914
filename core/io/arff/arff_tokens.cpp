#include "core/io/arff/arff_tokens.hpp"

#include "core/support/numbers.hpp"

namespace mdcbench {
namespace {

bool separates_tokens(char letter) {
    return static_cast<unsigned char>(letter) <= ' ' || letter == ',';
}

bool ends_arff_word(char letter) {
    return separates_tokens(letter) || letter == '{' || letter == '}' || letter == '%';
}

}  // namespace

bool ArffTokens::next_line() {
    while (const auto line = input_.next()) {
        rest_ = *line;
        if (advance() != Kind::line_end) return true;
    }
    rest_ = {};
    return false;
}

ArffTokens::Kind ArffTokens::advance() {
    while (!rest_.empty() && separates_tokens(rest_.front())) rest_.remove_prefix(1);
    text_.clear();
    if (rest_.empty() || rest_.front() == '%') return kind_ = Kind::line_end;
    if (take_symbol(rest_, "{")) return kind_ = Kind::open;
    if (take_symbol(rest_, "}")) return kind_ = Kind::close;
    if (rest_.front() == '\'' || rest_.front() == '"') {
        take_quoted();
        return kind_ = Kind::quoted;
    }
    std::size_t length = 0;
    while (length < rest_.size() && !ends_arff_word(rest_[length])) ++length;
    text_ = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return kind_ = Kind::word;
}

void ArffTokens::take_quoted() {
    for (std::size_t i = 1; i < rest_.size(); ++i) {
        char letter = rest_[i];
        if (letter == rest_.front()) {
            rest_.remove_prefix(i + 1);
            return;
        }
        if (letter == '\\' && i + 1 < rest_.size()) {
            letter = rest_[++i];
            letter = letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter;
        }
        text_ += letter;
    }
    throw input_.error("a quote is not closed on this line", "close it, and write a quote inside it as \\'");
}

}  // namespace mdcbench
