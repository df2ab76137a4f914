#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"

namespace mdcbench {
namespace {

const std::string untested = unscored_text(CellState::inapplicable);

/// A row per method that the control meets, and a column per metric.
std::vector<doc::Panel> pair_panels(const ScoreBoard& board, const Analysis& analysis,
                                    const std::function<std::string(const PairAnalysis&)>& cell_text) {
    doc::Panel panel{.columns = {{board.methods[analysis.control] + " against"}}};
    for (const MetricScores& metric : board.metrics) panel.columns.push_back({metric.abbreviation});
    for (std::size_t j = 0; j < analysis.against.size(); ++j) {
        doc::Row& row = panel.rows.emplace_back(doc::Row{{board.methods[analysis.against[j]]}});
        for (std::size_t i = 0; i < board.metrics.size(); ++i)
            row.push_back({cell_text(analysis.pairs(i, j))});
    }
    return doc::page_wide({panel});
}

std::vector<doc::Panel> signed_rank_panels(const ScoreBoard& board, const Analysis& analysis,
                                           Finding PairAnalysis::*finding) {
    return pair_panels(board, analysis, [&](const PairAnalysis& pair) {
        if (pair.datasets() == 0) return untested;
        return pair.datasets() < fewest_sets_for_wilcoxon ? "too few sets" : finding_text(pair.*finding);
    });
}

std::vector<std::string> signed_rank_notes(const ScoreBoard& board, const Analysis& analysis) {
    const auto any_pair = [&](auto condition) {
        return std::any_of(analysis.pairs.values().begin(), analysis.pairs.values().end(), condition);
    };
    std::vector<std::string> notes;
    if (any_pair([&](const PairAnalysis& pair) { return pair.datasets() < board.datasets.size(); })) {
        notes.push_back(fmt::format(
            "A test leaves out the data sets on which either method has no score; it needs {} that remain.",
            fewest_sets_for_wilcoxon));
    }
    if (any_pair([](const PairAnalysis& pair) { return pair.wilcoxon.n > most_exact_differences; })) {
        notes.push_back(fmt::format("Beyond {} differences, p comes from the normal approximation.",
                                    most_exact_differences));
    }
    return notes;
}

std::string optional_finding_text(const std::optional<Finding>& finding) {
    return finding ? finding_text(*finding) : untested;
}

doc::Row friedman_row(const MetricScores& metric, const RankAnalysis& ranks) {
    const Friedman& test = ranks.friedman;
    return {{metric.title},
            {std::to_string(ranks.datasets)},
            {fmt::format("{:.2f}", test.chi2)},
            {p_text(test.p)},
            {fmt::format("{:.2f}", test.iman_davenport_f)},
            {p_text(test.iman_davenport_p)},
            {fmt::format("{:.2f}", ranks.critical_difference)}};
}

std::vector<std::string> rank_distribution_notes(const Analysis& analysis) {
    const auto some_has = [&](RankDistribution distribution) {
        return std::any_of(analysis.ranks.begin(), analysis.ranks.end(),
                           [&](const std::optional<RankAnalysis>& ranks) {
                               return ranks && ranks->friedman.distribution == distribution;
                           });
    };
    if (some_has(RankDistribution::asymptotic)) return {};
    return {some_has(RankDistribution::sampled) ? "For so small a table, p comes from dealing each set's "
                                                  "ranks at random, which cannot give less than 1e-05."
                                                : "For so small a table, p is exact."};
}

doc::Row average_rank_row(const MetricScores& metric, const RankAnalysis& ranks,
                          const std::vector<std::size_t>& methods) {
    const std::vector<double>& averages = ranks.friedman.average_ranks;
    const double best = *std::min_element(averages.begin(), averages.end());
    doc::Row row{{metric.title}};
    std::size_t next = 0;
    for (const std::size_t method : methods) {
        if (next < averages.size() && ranks.methods[next] == method) {
            row.push_back({fmt::format("{:.2f}", averages[next]), averages[next] == best});
            ++next;
        } else {
            row.push_back({untested});
        }
    }
    return row;
}

}  // namespace

std::string finding_text(const Finding& finding) {
    return fmt::format("{}[{}]", verdict_name(finding.verdict), p_text(finding.p));
}

doc::Block wilcoxon_table(const ScoreBoard& board, const Analysis& analysis) {
    if (!analysis.has_enough_sets()) {
        return doc::Paragraph{
            fmt::format("Too few data sets to test {} across them: the Wilcoxon signed-rank test cannot "
                        "reach significance at {} "
                        "with fewer than {} data sets that both methods have scores on.",
                        board.methods[analysis.control], significance_level, fewest_sets_for_wilcoxon)};
    }
    return doc::Table{
        .caption = fmt::format("Wilcoxon signed-rank test across the data sets, at level {} [p]",
                               significance_level),
        .panels = signed_rank_panels(board, analysis, &PairAnalysis::plain),
        .notes = signed_rank_notes(board, analysis)};
}

doc::Table holm_table(const ScoreBoard& board, const Analysis& analysis) {
    return {
        .caption =
            "Wilcoxon signed-rank test with Holm's adjustment for the comparisons of a column [adjusted p]",
        .panels = signed_rank_panels(board, analysis, &PairAnalysis::holm),
        .notes = signed_rank_notes(board, analysis)};
}

doc::Table t_test_table(const ScoreBoard& board, const Analysis& analysis) {
    const std::string test =
        fmt::format("Corrected resampled t-test over the folds, at level {}", significance_level);
    if (board.datasets.size() == 1) {
        const auto verdict = [](const PairAnalysis& pair) {
            return optional_finding_text(pair.by_set.front());
        };
        return {.caption = test + " [p]", .panels = pair_panels(board, analysis, verdict)};
    }
    const auto counts = [](const PairAnalysis& pair) {
        const std::string text = fmt::format("{}/{}/{}", pair.count(Verdict::win), pair.count(Verdict::tie),
                                             pair.count(Verdict::loss));
        return text == "0/0/0" ? untested : text;
    };
    return {.caption = test + ": data sets won/tied/lost", .panels = pair_panels(board, analysis, counts)};
}

doc::Table t_test_details(const ScoreBoard& board, const Analysis& analysis) {
    std::vector<doc::Panel> panels;
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        doc::Panel& panel =
            panels.emplace_back(doc::Panel{.title = board.metrics[i].title, .columns = {{"Data Set"}}});
        panel.add_columns(names_at(board.methods, analysis.against));
        for (std::size_t d = 0; d < board.datasets.size(); ++d) {
            doc::Row& row = panel.rows.emplace_back(doc::Row{{board.datasets[d]}});
            for (const PairAnalysis& pair : analysis.pairs.row(i))
                row.push_back({optional_finding_text(pair.by_set[d])});
        }
    }
    return {.caption =
                "That test on each data set: " + board.methods[analysis.control] + " against each method [p]",
            .panels = doc::page_wide(panels)};
}

std::optional<doc::Table> rank_table(const ScoreBoard& board, const Analysis& analysis) {
    doc::Panel averages{.title = "Average rank (1 is best)", .columns = {{"Metric"}}};
    averages.add_columns(names_at(board.methods, analysis.methods()), doc::Align::right);
    doc::Panel tests{.title = "Do the ranks differ?", .columns = {{"Metric"}}};
    tests.add_columns({"Sets", "Chi-squared", "p", "F", "p of F", "CD"}, doc::Align::right);
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        if (!analysis.ranks[i]) continue;
        averages.rows.push_back(average_rank_row(board.metrics[i], *analysis.ranks[i], analysis.methods()));
        tests.rows.push_back(friedman_row(board.metrics[i], *analysis.ranks[i]));
    }
    if (tests.rows.empty()) return std::nullopt;
    doc::Table table{
        .caption = "Ranks across the data sets on which every method has a score",
        .panels = doc::page_wide({averages, tests}),
        .notes = {fmt::format(
            "Chi-squared is Friedman's statistic, and F is Iman and Davenport's form of it. If the "
            "ranks differ, two methods differ at level {} when their average ranks are at least "
            "Nemenyi's critical difference (CD) apart.",
            significance_level)}};
    for (std::string& note : rank_distribution_notes(analysis)) table.notes.push_back(std::move(note));
    return table;
}

}  // namespace mdcbench
