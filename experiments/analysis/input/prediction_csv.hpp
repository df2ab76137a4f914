#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/read_options.hpp"
#include "experiments/results/suite_results.hpp"

namespace mdcbench {

struct PredictionCsvOptions {
    std::vector<std::string> targets;  ///< by default, the columns that both files have
    std::string positive;              ///< the class that counts as "on"; by default each label's last
    TextFormat format;
};

struct ScoredPredictions {
    std::size_t rows = 0;
    std::vector<DimensionRecord> dimensions;
    Metrics metrics;  ///< all that apply
    UnitScores scores;
    std::vector<std::string> warnings;
};

/// Scores anyone's predictions. Rows are matched by position and columns by name; classes that are
/// numbers match by value. Columns TARGET=CLASS of `predicted` are scores. Throws InputError.
[[nodiscard]] ScoredPredictions score_prediction_csv(const std::filesystem::path& truth,
                                                     const std::filesystem::path& predicted,
                                                     const PredictionCsvOptions& options = {});

}  // namespace mdcbench
