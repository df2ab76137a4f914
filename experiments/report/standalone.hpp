#pragma once

#include <string>

#include "experiments/analysis/input/prediction_csv.hpp"
#include "experiments/analysis/statistics/analysis.hpp"
#include "experiments/document/document.hpp"

// What `compare` and `score` print. The keys of the JSON are public: add to them, never rename one.
namespace mdcbench {

/// With `figures`, it has the critical-difference diagrams too.
[[nodiscard]] doc::Document comparison_document(const ScoreBoard& board, const Analysis& analysis,
                                                bool figures);
[[nodiscard]] std::string comparison_json(const ScoreBoard& board, const Analysis& analysis);

[[nodiscard]] doc::Document predictions_document(const ScoredPredictions& scored);
[[nodiscard]] std::string predictions_json(const ScoredPredictions& scored);

}  // namespace mdcbench
