#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"

namespace mdcbench {
namespace {

const std::string untested = unscored_text(CellState::inapplicable);

/// A row per method that the control meets, and a column per metric.
std::vector<doc::Panel> pair_panels(const ScoreBoard& board, const Analysis& analysis,
                                    const std::function<std::string(const PairAnalysis&)>& cell_text) {
    return {doc::Panel::grid(
        "", board.methods[analysis.control] + " against", names_at(board.methods, analysis.against),
        mapped(board.metrics, &MetricScores::abbreviation),
        [&](std::size_t j, std::size_t i) { return doc::Cell{cell_text(analysis.pairs(i, j))}; })};
}

std::vector<doc::Panel> signed_rank_panels(const ScoreBoard& board, const Analysis& analysis,
                                           Finding PairAnalysis::*finding) {
    return pair_panels(board, analysis, [&](const PairAnalysis& pair) {
        if (pair.datasets() == 0) return untested;
        return analysis.has_enough_sets(pair) ? finding_text(pair.*finding) : "too few sets";
    });
}

bool quotes_any(const ScoreBoard& board, const Analysis& analysis) {
    return board.measured(analysis.methods()) != analysis.methods();
}

std::vector<std::string> signed_rank_notes(const ScoreBoard& board, const Analysis& analysis) {
    const auto any_pair = [&](auto condition) {
        return std::ranges::any_of(analysis.pairs.values(), condition);
    };
    std::vector<std::string> notes;
    if (any_pair([&](const PairAnalysis& pair) { return pair.datasets() < board.datasets.size(); })) {
        notes.push_back(fmt::format(
            "A test leaves out the data sets on which either method has no score; it needs {} that remain.",
            fewest_sets_for_wilcoxon(analysis.rule.level)));
    }
    extend(notes, pair_coverage(board, analysis));
    if (quotes_any(board, analysis))
        notes.push_back(fmt::format("{} Quoted: every mean in the table of scores counts, one marked {} too.",
                                    quoted_mark, elsewhere_mark));
    if (any_pair([](const PairAnalysis& pair) { return pair.wilcoxon.n > most_exact_differences; })) {
        notes.push_back(fmt::format("Beyond {} differences, p comes from the normal approximation.",
                                    most_exact_differences));
    }
    return notes;
}

std::string optional_finding_text(const std::optional<Finding>& finding) {
    return finding ? finding_text(*finding) : untested;
}

}  // namespace

std::string finding_text(const Finding& finding) {
    return fmt::format("{}[{}]", verdict_name(finding.verdict), p_text(finding.p));
}

std::vector<std::string> fold_test_notes(const ScoreBoard& board, const Analysis& analysis) {
    std::vector<std::string> notes;
    if (quotes_any(board, analysis))
        notes.push_back(fmt::format("{} Quoted figures have no folds to test.", quoted_mark));
    const auto skips = [&](std::size_t method) {
        return std::ranges::count(board.metrics.front().cells.column(method), CellState::absent,
                                  &ScoreCell::state) > 0;
    };
    if (std::ranges::any_of(board.measured(analysis.methods()), skips))
        notes.emplace_back("A data set that either method skips is not tested.");
    return notes;
}

std::string t_test_name(const Analysis& analysis) {
    return analysis.rule.kind == TestKind::paired_t ? "paired t-test" : "corrected resampled t-test";
}

std::string tally_text(const PairAnalysis& pair) {
    if (!pair.has_t_tests()) return untested;
    return fmt::format("{}/{}/{}", pair.count(Verdict::win), pair.count(Verdict::tie),
                       pair.count(Verdict::loss));
}

doc::Block wilcoxon_table(const ScoreBoard& board, const Analysis& analysis) {
    if (!analysis.has_enough_sets()) {
        return doc::Paragraph{fmt::format(
            "Too few data sets to test {} across them: the Wilcoxon signed-rank test cannot reach "
            "significance at {} with fewer than {} data sets that both methods have scores on.",
            board.methods[analysis.control], analysis.rule.level,
            fewest_sets_for_wilcoxon(analysis.rule.level))};
    }
    return doc::Table{
        .caption = fmt::format("Wilcoxon signed-rank test across the data sets, at level {} [p]",
                               analysis.rule.level),
        .panels = signed_rank_panels(board, analysis, &PairAnalysis::plain),
        .notes = signed_rank_notes(board, analysis),
        .divisible = true};
}

doc::Table holm_table(const ScoreBoard& board, const Analysis& analysis) {
    return {
        .caption =
            "Wilcoxon signed-rank test with Holm's adjustment for the comparisons of a column [adjusted p]",
        .panels = signed_rank_panels(board, analysis, &PairAnalysis::holm),
        .notes = signed_rank_notes(board, analysis),
        .divisible = true};
}

doc::Table t_test_table(const ScoreBoard& board, const Analysis& analysis) {
    std::string test =
        fmt::format("{} over the folds, at level {}", t_test_name(analysis), analysis.rule.level);
    test.front() = static_cast<char>(std::toupper(test.front()));
    const bool single = board.datasets.size() == 1;
    const auto cell = [single](const PairAnalysis& pair) {
        return single ? optional_finding_text(pair.by_set.front()) : tally_text(pair);
    };
    return {.caption = test + (single ? " [p]" : ": data sets won/tied/lost"),
            .panels = pair_panels(board, analysis, cell),
            .notes = fold_test_notes(board, analysis),
            .divisible = true};
}

doc::Table t_test_details(const ScoreBoard& board, const Analysis& analysis) {
    std::vector<doc::Panel> panels;
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        const auto cell = [&](std::size_t d, std::size_t j) {
            return doc::Cell{optional_finding_text(analysis.pairs(i, j).by_set[d])};
        };
        panels.push_back(doc::Panel::grid(board.metrics[i].title, "Data Set", board.datasets,
                                          names_at(board.methods, analysis.against), cell));
    }
    return {.caption = "The " + t_test_name(analysis) +
                       " on each data set: " + board.methods[analysis.control] + " against each method [p]",
            .panels = panels,
            .notes = fold_test_notes(board, analysis),
            .divisible = true};
}

}  // namespace mdcbench
