#include "experiments/document/latex_text.hpp"

#include <fmt/format.h>

#include <cctype>
#include <map>

#include "core/support/text.hpp"
#include "experiments/document/wording.hpp"

namespace mdcbench::doc {
namespace {

// Each character, and then what sets it, up to a blank.
constexpr std::string_view text_spellings =
    R"(\\textbackslash{} {\{ }\} $\$ &\& #\# %\% _\_ ^\textasciicircum{} ~\textasciitilde{} <\textless{} )"
    R"(>\textgreater{} |\textbar{} `\textasciigrave{} –-- —--- †\dag{} ‡\ddag{} …\ldots{} ‘` ’' “`` ”'' )"
    R"(°\textdegree{} €\texteuro{} £\pounds{} §\S{} )";
constexpr std::string_view math_spellings =
    "−- ²^2 ³^3 ₀_0 ₁_1 ₂_2 ο{o} "
    "α\\alpha β\\beta γ\\gamma δ\\delta ε\\varepsilon ϵ\\epsilon ζ\\zeta η\\eta θ\\theta "
    "ι\\iota κ\\kappa λ\\lambda μ\\mu µ\\mu ν\\nu ξ\\xi π\\pi ρ\\rho ς\\varsigma σ\\sigma "
    "τ\\tau υ\\upsilon φ\\varphi ϕ\\phi χ\\chi ψ\\psi ω\\omega Γ\\Gamma Δ\\Delta Θ\\Theta "
    "Λ\\Lambda Ξ\\Xi Π\\Pi Σ\\Sigma Υ\\Upsilon Φ\\Phi Ψ\\Psi Ω\\Omega ±\\pm ●\\bullet ○\\circ "
    "≤\\leq ≥\\geq ≠\\neq ≈\\approx ×\\times ÷\\div ·\\cdot ∞\\infty →\\rightarrow "
    "←\\leftarrow ↑\\uparrow ↓\\downarrow ∈\\in ∑\\sum √\\surd ∂\\partial ∇\\nabla ℓ\\ell "
    "★\\star ";

/// The accented letters that LaTeX's default font encoding lacks: T1 has the first, and neither the second.
constexpr std::string_view letters_of_t1 = "ÐðÞþĄąĐđĘęĮįŊŋŲų«»";
constexpr std::string_view letters_of_neither = "ĦħĸĿŀŉŦŧſ";

std::map<std::string_view, std::string> all_spellings() {
    std::map<std::string_view, std::string> spellings;
    for (auto [list, fence] : {std::pair{text_spellings, ""}, {math_spellings, "$"}}) {
        while (!list.empty()) {
            const std::string_view entry = list.substr(0, list.find(' '));
            const std::string_view character = characters_of(entry).front();
            spellings[character] = fmt::format("{0}{1}{0}", fence, entry.substr(character.size()));
            list.remove_prefix(entry.size() + 1);
        }
    }
    return spellings;
}

std::string latex_character(std::string_view character) {
    static const std::map<std::string_view, std::string> spellings = all_spellings();
    if (const auto found = spellings.find(character); found != spellings.end()) return found->second;
    if (character.size() == 1) return std::string(character);
    if (letters_of_t1.find(character) != std::string_view::npos)
        return fmt::format("{{\\fontencoding{{T1}}\\selectfont {}}}", character);
    const char32_t code = code_point(character);
    if (code >= U'À' && code <= U'ſ' && letters_of_neither.find(character) == std::string_view::npos)
        return std::string(character);
    // XeTeX and LuaTeX know \Umathchar, and take any character.
    return fmt::format("\\ifdefined\\Umathchar {}\\else(U+{:04X})\\fi{{}}", character,
                       static_cast<unsigned>(code));
}

bool is_in_word(std::string_view text, std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
}

/// The longest of `names` that stands at `at` as a whole word; null if none does.
const LatexNames::value_type* name_at(std::string_view text, std::size_t at, const LatexNames& names) {
    const LatexNames::value_type* longest = nullptr;
    if (at > 0 && is_in_word(text, at - 1)) return nullptr;
    for (const auto& entry : names) {  // a name comes after those that it starts with
        if (text.substr(at).starts_with(entry.first) && !is_in_word(text, at + entry.first.size()))
            longest = &entry;
    }
    return longest;
}

}  // namespace

std::string latex_text(std::string_view raw, const LatexNames& names, std::size_t most) {
    const std::string text = shortened(raw, most);
    // After \\ or \item, a bracket or a star would be read as that command's argument.
    std::string result = trim(text).starts_with('[') || trim(text).starts_with('*') ? "{}" : "";
    std::size_t written = 0;  // the end of the last name that went in as its source
    for (const std::string_view character : characters_of(text)) {
        const auto at = static_cast<std::size_t>(character.data() - text.data());
        if (at < written) continue;
        if (const auto* name = name_at(text, at, names); name != nullptr && !name->second.empty()) {
            result += "{" + name->second + "}";
            written = at + name->first.size();
            continue;
        }
        if ((character == "-" || character == "," || character == "'") && result.ends_with(character))
            result += "{}";
        result += latex_character(character);
    }
    return result;
}

}  // namespace mdcbench::doc
