#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/analysis/statistics/score_board.hpp"
#include "experiments/document/document.hpp"

// What a report says of single targets and classes.
namespace mdcbench {

/// The method with the best first metric on a data set, of those that ran; the first of equals.
[[nodiscard]] std::optional<std::size_t> best_method(const SuiteResults& suite, const ScoreBoard& board,
                                                     std::size_t dataset);

/// The tallies of that method, for a data set that the report looks at closely: a user's file, or the only
/// one. Null for any other, and if the suite has none.
[[nodiscard]] const TallyRecord* best_tallies(const SuiteResults& suite, const ScoreBoard& board,
                                              std::size_t dataset);

/// Each method's recall of each class of each data set; nothing if the suite has no tallies.
[[nodiscard]] std::optional<doc::Table> recall_table(const SuiteResults& suite);

/// For each target: whether any method predicts it, and which classes the best one misses.
[[nodiscard]] doc::List target_verdicts(const SuiteResults& suite, const TallyRecord& best);
/// Recall and precision.
[[nodiscard]] doc::Table class_table(const SuiteResults& suite, const TallyRecord& best);
/// The confusion matrices of the first dozen targets, and their reliability. With each comes a name for its
/// file.
[[nodiscard]] std::vector<std::pair<std::string, doc::Figure>> class_figures(const SuiteResults& suite,
                                                                             const TallyRecord& best);

}  // namespace mdcbench
