#pragma once

#include <filesystem>
#include <string>

#include "experiments/results/suite_results.hpp"

namespace mdcbench {

/// Writes tables.txt, tables.md, tables.tex, report.html and figures/*.svg into `folder`, and returns
/// the shorter text for the terminal. Call write_results() first. The output depends on `suite` alone.
[[nodiscard]] std::string write_report(const SuiteResults& suite, const std::filesystem::path& folder);

}  // namespace mdcbench
