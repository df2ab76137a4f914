#pragma once

#include <string>
#include <string_view>

namespace mdcbench::svg {

/// What Canvas::finish() gave, as a PDF of one page with its fonts embedded. It holds no date, so a machine
/// always gives the same bytes. Throws std::runtime_error.
[[nodiscard]] std::string to_pdf(std::string_view drawing);

}  // namespace mdcbench::svg
