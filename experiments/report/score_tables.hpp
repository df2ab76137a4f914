#pragma once

#include <string>
#include <vector>

#include "experiments/analysis/statistics/analysis.hpp"
#include "experiments/document/document.hpp"

// The tables that need nothing but scores, so that `compare` prints them for anyone's.
namespace mdcbench {

enum class Ranks { shown, hidden };

/// Three, or as many as it takes to show two digits of the metric's largest mean.
[[nodiscard]] int decimals_for(const MetricScores& metric);

/// ".925±.035(2)" for each cell: its mean, its deviation, a mark if it is quoted, and the competition rank
/// (1, 2, 2, 4) of the mean as printed. The best are marked.
[[nodiscard]] doc::Row ranked_cells(const std::vector<ScoreCell>& cells, Better better, int decimals = 3,
                                    Ranks ranks = Ranks::shown);
/// ● for a win, ○ for a loss.
[[nodiscard]] std::string_view verdict_mark(Verdict verdict);
/// "failed", "missing" or a dash.
[[nodiscard]] std::string unscored_text(CellState state);
/// "win[3.91e-03]"
[[nodiscard]] std::string finding_text(const Finding& finding);
[[nodiscard]] std::vector<std::string> names_at(const std::vector<std::string>& names,
                                                const std::vector<std::size_t>& indices);

/// The paper's Table 2: a panel per metric, a row per data set, one of their means, and a column per method.
/// For a single data set, a row per method and a column per metric.
[[nodiscard]] doc::Table score_table(const ScoreBoard& board, const std::vector<std::size_t>& methods);

/// The same in the style of later papers: the t-test's marks in place of ranks, and rows that sum them up.
[[nodiscard]] doc::Table marked_score_table(const ScoreBoard& board, const Analysis& analysis);

/// "paired t-test", or the corrected one's name.
[[nodiscard]] std::string t_test_name(const Analysis& analysis);
/// "3/1/0": the data sets that the t-test has the control win, tie and lose. A dash if none is tested.
[[nodiscard]] std::string tally_text(const PairAnalysis& pair);
/// Why some cells have no t-test.
[[nodiscard]] std::vector<std::string> fold_test_notes(const ScoreBoard& board, const Analysis& analysis);

/// The paper's Table 3; or, with too few data sets for the test, a paragraph that says so.
[[nodiscard]] doc::Block wilcoxon_table(const ScoreBoard& board, const Analysis& analysis);
[[nodiscard]] doc::Table holm_table(const ScoreBoard& board, const Analysis& analysis);
/// Win/tie/loss counts of the t-test; for a single data set, its verdicts.
[[nodiscard]] doc::Table t_test_table(const ScoreBoard& board, const Analysis& analysis);
/// The verdicts behind those counts.
[[nodiscard]] doc::Table t_test_details(const ScoreBoard& board, const Analysis& analysis);
/// The title, and then the average rank of each of `methods`.
[[nodiscard]] doc::Row average_rank_row(const std::string& title, const RankAnalysis& ranks,
                                        const std::vector<std::size_t>& methods);
/// Average ranks and the tests on them, for one of the analysis's rankings.
[[nodiscard]] doc::Table rank_table(const ScoreBoard& board, const Analysis& analysis,
                                    const Ranking& ranking);

/// What the first metric says, in plain sentences: which of `methods` is best, and how a control fares.
[[nodiscard]] std::vector<std::string> plain_summary(const ScoreBoard& board,
                                                     const std::vector<std::size_t>& methods);
[[nodiscard]] std::vector<std::string> control_summary(const ScoreBoard& board, const Analysis& analysis);

// Says which part of a board a ranking or a test covers.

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
