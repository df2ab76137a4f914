#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "experiments/results/suite_results.hpp"

// What the names in a figure request mean in one suite.
namespace mdcbench {

/// The data sets and the methods that a figure draws, less a curve's reference.
[[nodiscard]] std::vector<std::size_t> figure_datasets(const SuiteResults& suite,
                                                       const FigureRequest& figure);
[[nodiscard]] std::vector<std::size_t> figure_methods(const SuiteResults& suite, const FigureRequest& figure);
[[nodiscard]] bool figure_draws(const SuiteResults& suite, const FigureRequest& figure, std::size_t dataset,
                                std::size_t method);

/// A curve's parameter as this method's grid spells it; nothing if the grid lacks it.
[[nodiscard]] std::optional<std::string> curve_parameter(const MethodRecord& method,
                                                         const FigureRequest& figure);

/// Whether a figure draws this method's model of this data set. Needs no units.
[[nodiscard]] bool needs_model(const SuiteResults& suite, std::size_t dataset, std::size_t method);

/// Throws InputError, naming `file`, if a figure names a data set, method or parameter that the suite
/// lacks. Reads only `figures`, `methods` and the data sets' names, so call it before any work.
void check_figures(const SuiteResults& suite, const std::string& file);

}  // namespace mdcbench
