#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "experiments/document/document.hpp"

namespace mdcbench::doc {

/// Plain text as LaTeX that needs no package, cut to `most` characters. Each of `names` that stands in it as
/// a whole word is written as its source. pdfLaTeX prints the code point of a character that it has no glyph
/// for.
[[nodiscard]] std::string latex_text(std::string_view raw, const LatexNames& names, std::size_t most);

}  // namespace mdcbench::doc
