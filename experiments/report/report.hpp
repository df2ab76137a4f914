#pragma once

#include <filesystem>
#include <string>

namespace mdcbench {

/// Reads what write_results() stored in `folder`, and writes tables.txt, tables.md, tables.tex,
/// report.html and figures/*.svg beside it. Returns the shorter text for the terminal.
/// The output depends on the stored files alone.
[[nodiscard]] std::string write_report(const std::filesystem::path& folder);

}  // namespace mdcbench
