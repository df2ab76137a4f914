#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/read_options.hpp"
#include "experiments/analysis/statistics/score_board.hpp"

namespace mdcbench {

struct ScoreCsvOptions {
    std::vector<std::string> metrics;  ///< those to keep; by default all but the accuracies per dimension
    bool lower_is_better = false;      ///< for the metrics that are not built in
    std::optional<std::size_t> folds;  ///< of one repeat; by default, as many as a data set has in the file
    TextFormat format;
};

struct ScoreCsv {
    ScoreBoard board;
    std::vector<std::string> assumptions;  ///< what the file does not say, and the user should check
};

/// Reads anyone's scores. Columns named dataset, method, metric, fold and repeat (or the like) say what a
/// row is about. With a method column, the numbers are in a column value, or else in a column per metric.
/// Without one, there is a column per method. Throws InputError.
[[nodiscard]] ScoreCsv read_score_csv(const std::filesystem::path& path, const ScoreCsvOptions& options = {});

}  // namespace mdcbench
