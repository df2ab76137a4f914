#pragma once

#include <optional>
#include <string>

#include "experiments/document/document.hpp"
#include "experiments/results/model_summary.hpp"

namespace mdcbench {

// Heat maps of one model. `subject` names it in the title ("SFAM on Voice"). Each gives nothing if the
// model lacks that part, and leaves Figure::file for the caller to set.

/// The size of the augmented features' weights: a row per class, the blocks side by side.
[[nodiscard]] std::optional<doc::Figure> weights_figure(const ModelSummary& model,
                                                        const std::string& subject);
/// The features that each class uses.
[[nodiscard]] std::optional<doc::Figure> features_figure(const ModelSummary& model,
                                                         const std::string& subject);
[[nodiscard]] std::optional<doc::Figure> correlations_figure(const ModelSummary& model,
                                                             const std::string& subject);

/// How many features each class uses, and the strongest by name.
[[nodiscard]] doc::Table features_table(const ModelSummary& model, const std::string& subject);

}  // namespace mdcbench
