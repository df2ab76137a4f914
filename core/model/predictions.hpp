#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/feature_stream.hpp"
#include "core/model/trained_model.hpp"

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

/// Opens a file of rows for the model, with what training learnt of their format added to `format`.
[[nodiscard]] std::unique_ptr<TableReader> open_new_rows(const TrainedModel& trained,
                                                         const std::filesystem::path& file,
                                                         TextFormat format);

/// Predicts the reader's rows, a few thousand at a time and in their order. `others`: see FeatureStream.
PredictSummary predict_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader,
                            const std::vector<std::size_t>& others,
                            const std::function<void(const FeatureChunk&, const Prediction&)>& take);

/// Predicts the rows of `file`, and hands `write` the CSV text in their order.
/// Throws InputError, perhaps after some calls of `write`.
PredictSummary write_predictions(const TrainedModel& trained, const std::filesystem::path& file,
                                 const PredictOptions& options,
                                 const std::function<void(std::string_view)>& write);

/// What scores of this kind are, as the end of "The scores are ...".
[[nodiscard]] std::string_view score_meaning(ScoreKind kind);

}  // namespace mdcbench
