#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "core/support/text_input.hpp"

namespace mdcbench {

/// Splits an ARFF file into tokens, line by line. As in Weka, commas and blanks both only separate.
class ArffTokens {
public:
    enum class Kind { word, quoted, open, close, line_end };

    explicit ArffTokens(TextInput input) : input_(std::move(input)) { input_.release(); }

    /// Moves to the first token of the next line that has one. False at the end of the file.
    [[nodiscard]] bool next_line();
    /// Moves to the next token of this line.
    Kind advance();

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool at_value() const { return kind_ == Kind::word || kind_ == Kind::quoted; }
    /// The token without its quotes and escapes.
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const TextInput& input() const { return input_; }

private:
    void take_quoted();

    TextInput input_;
    std::string_view rest_;
    Kind kind_ = Kind::line_end;
    std::string text_;
};

}  // namespace mdcbench
