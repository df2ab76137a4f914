#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/model/importance.hpp"
#include "core/model/trained_model.hpp"
#include "experiments/document/document.hpp"
#include "experiments/results/model_summary.hpp"

namespace mdcbench {

/// What the model is and, for each target, its `top` strongest original and augmented features.
[[nodiscard]] doc::Document model_document(const TrainedModel& trained, std::size_t top);

/// The share of its rows in which each target is answered, for a few bounds on the error. `trained` must come
/// from a fit and not from a file. Nothing if it had no out-of-fold predictions.
[[nodiscard]] std::optional<doc::Table> abstention_table(const TrainedModel& trained);

/// The heat maps that apply to the model, with Figure::file set to a plain file name.
[[nodiscard]] std::vector<doc::Figure> model_heat_maps(const TrainedModel& trained);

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

/// For each target a sentence, a table of the `top` columns that matter most, and their chart, whose
/// Figure::file is a plain file name.
[[nodiscard]] doc::Document importance_document(const TrainedModel& trained, const Explained& explained,
                                                std::size_t top);

/// Every column's figures, as {"importance": {target: {column: value}}, ...}.
[[nodiscard]] std::string importance_json(const TrainedModel& trained, const Explained& explained);

}  // namespace mdcbench
