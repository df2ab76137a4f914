#pragma once

#include <string>
#include <vector>

#include "experiments/results/suite_results.hpp"
#include "tests/support/mentions.hpp"

namespace mdcbench::testing {

/// Every set has the dimensions "colour" (3 classes) and "size" (2), and three folds. On set d, fold f,
/// method m scores 0.9 - 0.1 m - 0.001 d (m + 1) + 0.01 (f - 1) in every default metric, so the first
/// method is always best. Each unit takes 1 s to fit, 0.5 s to predict, and m s of shared work.
[[nodiscard]] SuiteResults example_suite(const std::vector<std::string>& datasets,
                                         const std::vector<std::string>& methods);

/// The same, but the methods' differences vary a little from fold to fold, as a t-test needs.
[[nodiscard]] SuiteResults varied_suite(const std::vector<std::string>& datasets,
                                        const std::vector<std::string>& methods);

/// Makes a method leave out a data set.
void skip(SuiteResults& suite, std::size_t method, std::size_t dataset, const std::string& why);

/// A model of such a set, with all the parts of an Explanation.
[[nodiscard]] ModelSummary example_model(const DatasetRecord& dataset,
                                         const std::vector<std::string>& three_features);

[[nodiscard]] inline bool has_text(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

}  // namespace mdcbench::testing
