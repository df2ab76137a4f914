#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/analysis/statistics/analysis.hpp"
#include "experiments/document/document.hpp"

// A suite's scores as methods by learners, which tells what each of the two contributes.
namespace mdcbench {

struct Factors {
    std::vector<std::string> methods;
    std::vector<std::string> learners;
    Matrix<std::optional<std::size_t>> cells;  ///< methods x learners: an index into the suite's methods

    /// Those indices.
    [[nodiscard]] std::vector<std::size_t> all() const;
};

/// From the names of the form METHOD/LEARNER; nothing unless two have it. The other methods that were run
/// come last, under a learner called "its own".
[[nodiscard]] std::optional<Factors> factors_of(const SuiteResults& suite);

/// The pivot tables, their figures, and each method's tests against BR over the same learner. A figure's
/// `file` is only a name to make one from.
[[nodiscard]] std::vector<doc::Block> factor_blocks(const ScoreBoard& board, const Factors& factors);

/// A row for each method, with a marker at the mean score of each of its learners. `ground` must have a set.
[[nodiscard]] doc::Figure factor_figure(const Factors& factors, const MetricScores& metric,
                                        const CommonGround& ground);

}  // namespace mdcbench
