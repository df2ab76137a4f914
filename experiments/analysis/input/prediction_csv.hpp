#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/read_options.hpp"
#include "experiments/results/suite_results.hpp"

namespace mdcbench {

struct PredictionCsvOptions {
    /// Its targets (by default the trained ones, or else the columns that both files have), its positive
    /// classes, and the true file's format.
    ReadOptions read;
    std::vector<std::string> ids;          ///< the columns that pair the rows
    std::vector<DimensionRecord> trained;  ///< a model's targets, if it is at hand
};

/// How often one class, or any, was the answer where the true class is known, and how often wrongly.
struct AnswerCounts {
    std::size_t answers = 0;
    std::size_t wrong = 0;
};

struct DimensionAnswers {
    std::size_t asked = 0;  ///< the cells that have a true class
    AnswerCounts all;
    std::vector<AnswerCounts> by_class;
};

struct ScoredPredictions {
    std::size_t rows = 0;
    std::vector<DimensionRecord> dimensions;
    Metrics metrics;    ///< all that apply
    UnitScores scores;  ///< a cell without a prediction counts as wrong
    std::vector<DimensionAnswers> answers;
    std::vector<std::string> warnings;
};

/// Scores anyone's predictions. Columns are matched by name, rows as pair_files does, and classes as in
/// training. Columns TARGET=CLASS of `predicted` are scores. Throws InputError.
[[nodiscard]] ScoredPredictions score_prediction_csv(const std::filesystem::path& truth,
                                                     const std::filesystem::path& predicted,
                                                     const PredictionCsvOptions& options = {});

}  // namespace mdcbench
