#pragma once

#include <string>
#include <vector>

#include "experiments/analysis/statistics/analysis.hpp"

// Says which part of a board a ranking or a test covers.
namespace mdcbench {

/// "3 of the 20 data sets (Enb, Jura and Song)", or "18 of the 20 data sets (all but Adult and Default)".
[[nodiscard]] std::string sets_covered(const ScoreBoard& board, const std::vector<std::size_t>& datasets);

/// Sentences on the data sets that `ranks` covers, those of `methods` that it leaves out, and its quoted
/// figures; none if it covers everything and quotes nothing.
[[nodiscard]] std::vector<std::string> rank_coverage(const ScoreBoard& board, const MetricScores& metric,
                                                     const RankAnalysis& ranks,
                                                     const std::vector<std::size_t>& methods);

/// What the names of a ranking's files have for its scope: nothing, "-measured" or "-all-sets".
[[nodiscard]] std::string scope_suffix(RankScope scope);

/// A sentence for each group of pairs that is tested on only some of the data sets.
[[nodiscard]] std::vector<std::string> pair_coverage(const ScoreBoard& board, const Analysis& analysis);

}  // namespace mdcbench
