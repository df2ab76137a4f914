#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/read_options.hpp"
#include "experiments/model_file/trained_model.hpp"

namespace mdcbench {

struct PredictOptions {
    std::string id_column;  ///< copied to the output's first column; may be empty
    bool scores = false;    ///< adds a column "TARGET=CLASS" for every class
    TextFormat format;
};

struct PredictSummary {
    std::size_t rows = 0;
    std::vector<std::string> warnings;
};

/// Predicts the rows of `file`, a few thousand at a time, and hands `write` the CSV text in their order.
/// Throws InputError, perhaps after some calls of `write`.
PredictSummary write_predictions(const TrainedModel& trained, const std::filesystem::path& file,
                                 const PredictOptions& options,
                                 const std::function<void(std::string_view)>& write);

/// What scores of this kind are, as the end of "The scores are ...".
[[nodiscard]] std::string_view score_meaning(ScoreKind kind);

}  // namespace mdcbench
