#pragma once

#include <filesystem>
#include <string>

#include "experiments/document/document.hpp"

namespace mdcbench {

/// Writes tables.txt, tables.md, tables.tex, report.html and the figures' files into `folder`.
void write_document(const doc::Document& document, const std::filesystem::path& folder);

/// Reads what write_results() stored in `folder`, and writes its report there. Returns the shorter
/// text for the terminal. The output depends on the stored files alone.
[[nodiscard]] std::string write_report(const std::filesystem::path& folder);

}  // namespace mdcbench
