#pragma once

#include <filesystem>
#include <string>

#include "experiments/document/document.hpp"
#include "experiments/results/suite_results.hpp"

namespace mdcbench {

/// Writes tables.txt, tables.md, tables.tex, report.html, the figures and each named table into `folder`.
void write_document(const doc::Document& document, const std::filesystem::path& folder);

[[nodiscard]] doc::Document report_document(const SuiteResults& suite);

/// Reads what write_results() stored in `folder`, and writes its report there. Returns the shorter
/// text for the terminal. The output depends on the stored files alone.
/// `whole` takes the document that was written.
[[nodiscard]] std::string write_report(const std::filesystem::path& folder, doc::Document* whole = nullptr);

}  // namespace mdcbench
