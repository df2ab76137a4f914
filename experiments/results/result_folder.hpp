#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "experiments/results/suite_results.hpp"

namespace mdcbench {

/// In scores.csv, the accuracy of a dimension is the metric with this before its name.
constexpr std::string_view accuracy_prefix = "accuracy:";

/// A larger number in a file of scores is refused, so that sums of squares stay finite.
constexpr double largest_score = 1e100;

/// Writes scores.csv, timings.csv, manifest.json and, where they have content, seeds.csv, classes.json and
/// figures/data.json. Each file is replaced atomically. A failed or missing unit gets rows with empty values.
void write_results(const SuiteResults& suite, const std::filesystem::path& folder);

/// Reads what write_results() wrote. Throws InputError if it is absent, damaged or of a newer format.
[[nodiscard]] SuiteResults read_results(const std::filesystem::path& folder);

/// manifest.json's text. With no units it describes a suite that is yet to run.
[[nodiscard]] std::string manifest_text(const SuiteResults& suite);

/// The suite that a manifest describes, with no units or models. Throws InputError, naming `file`.
[[nodiscard]] SuiteResults read_manifest(std::string_view text, const std::string& file);

}  // namespace mdcbench
