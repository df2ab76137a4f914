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
    bool lower_is_better = false;      ///< for the metrics whose names do not tell
    std::optional<std::size_t> folds;  ///< of one repeat; by default, as many as a data set has in the file
    TextFormat format;
    bool higher_is_better = false;  ///< as lower_is_better
};

/// Reads anyone's scores. Columns named dataset, method, metric, fold and repeat (or the like) say what a
/// row is about. With a method column, the numbers are in a column value, or else in a column per metric.
/// Without one, there is a column per method. It publishes its warnings, and throws InputError.
[[nodiscard]] ScoreBoard read_score_csv(const std::filesystem::path& path,
                                        const ScoreCsvOptions& options = {});
/// The same for bytes in memory, which messages call `name`.
[[nodiscard]] ScoreBoard parse_score_csv(std::string_view bytes, const std::string& name,
                                         const ScoreCsvOptions& options);

}  // namespace mdcbench
