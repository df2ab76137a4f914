#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/feature_stream.hpp"
#include "core/model/trained_model.hpp"
#include "mdcbench/pipeline.hpp"

namespace mdcbench {

/// The column beside a target's answers that says how confident they are.
[[nodiscard]] inline std::string confidence_column(const std::string& target) {
    return target + " confidence";
}

struct PredictRequest {
    std::vector<std::string> id_columns;  ///< copied to the output's first columns
    bool scores = false;                  ///< adds a column "TARGET=CLASS" for every class
    bool confidence = false;              ///< adds a column "TARGET confidence" after each target's
    TextFormat format;
    PredictOptions options;
};

struct PredictSummary {
    std::size_t rows = 0;
    std::vector<std::size_t> asked;     ///< of each target, the cells that were not known
    std::vector<std::size_t> answered;  ///< those among them that got a class
    ScoreKind scores = ScoreKind::none;
    std::vector<std::string> warnings;
};

/// Some rows with their answers.
struct AnsweredRows {
    std::span<const Column> ids;
    Prediction prediction;
    Matrix<ClassId> given;  ///< with PredictOptions::known, the target cells as TargetCells read them
    const std::vector<std::vector<std::string>>* given_names = nullptr;
};

/// Opens a file of rows for the model, with what training learnt of their format added to `format`.
[[nodiscard]] std::unique_ptr<TableReader> open_new_rows(const TrainedModel& trained,
                                                         const std::filesystem::path& file,
                                                         TextFormat format);

/// Predicts the reader's rows, a few thousand at a time and in their order. `ids`: the numbers of more
/// columns.
PredictSummary predict_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader,
                            const std::vector<std::size_t>& ids, const PredictOptions& options,
                            const std::function<void(const AnsweredRows&)>& take);

/// Predicts the rows of `file`, and hands `write` the CSV text in their order.
/// Throws InputError, perhaps after some calls of `write`.
PredictSummary write_predictions(const TrainedModel& trained, const std::filesystem::path& file,
                                 const PredictRequest& request,
                                 const std::function<void(std::string_view)>& write);

/// What scores of this kind are, as the end of "The scores are ...".
[[nodiscard]] std::string_view score_meaning(ScoreKind kind);

}  // namespace mdcbench
