#include <fmt/format.h>

#include <algorithm>

#include "core/support/lists.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"

namespace mdcbench {
namespace {

/// With more methods, the table is a leaderboard: a row for each, the best first.
constexpr std::size_t most_rank_columns = 10;

doc::Row friedman_row(const MetricScores& metric, const RankAnalysis& ranks) {
    const Friedman& test = ranks.friedman;
    return {{metric.title},
            {std::to_string(ranks.datasets.size())},
            {fmt::format("{:.2f}", test.chi2)},
            {p_text(test.p)},
            {fmt::format("{:.2f}", test.iman_davenport_f)},
            {p_text(test.iman_davenport_p)},
            {fmt::format("{:.2f}", ranks.critical_difference)}};
}

/// Those that some metric ranks. In a leaderboard, the first metric that ranks them gives their order.
std::vector<std::size_t> ranked_among(std::vector<std::size_t> methods, const Ranking& ranking) {
    std::vector<std::size_t> by_merit;
    for (const std::optional<RankAnalysis>& ranks : ranking.by_metric) {
        if (!ranks) continue;
        for (const auto& [average, method] : ranks->best_first()) add_once(by_merit, method);
    }
    if (methods.size() > most_rank_columns) return by_merit;
    std::erase_if(methods, [&](std::size_t method) { return !is_among(method, by_merit); });
    return methods;
}

std::string_view scope_caption(RankScope scope) {
    if (scope == RankScope::all_sets) return "Ranks of the methods that have a score on every data set";
    return scope == RankScope::all_methods
               ? "Ranks across the data sets on which every method has a score"
               : "Ranks without the quoted methods, across the data sets on which all others have a score";
}

std::vector<std::string> rank_notes(const ScoreBoard& board, const Analysis& analysis,
                                    const Ranking& ranking) {
    Gathered<std::string> coverage;
    std::size_t ranked_metrics = 0;
    const std::string& control = board.methods[analysis.control];
    bool has_control = false;
    RankDistribution roughest = RankDistribution::exact;
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        const std::optional<RankAnalysis>& ranks = ranking.by_metric[i];
        if (!ranks) continue;
        ++ranked_metrics;
        has_control = has_control || ranks->control;
        roughest = std::max(roughest, ranks->friedman.distribution);
        for (const std::string& sentence : rank_coverage(board, board.metrics[i], *ranks, analysis.methods()))
            coverage.add(sentence, board.metrics[i].title);
    }
    std::vector<std::string> notes = coverage.map([&](const std::string& sentence, const auto& metrics) {
        return (metrics.size() < ranked_metrics ? listed(metrics) + ": " : "") + sentence;
    });
    notes.push_back(
        fmt::format("Chi-squared is Friedman's statistic, and F is Iman and Davenport's form of it. If the "
                    "ranks differ, {} differ at level {} when their average ranks are at least "
                    "{} critical difference (CD) apart.",
                    has_control ? control + " and another method" : "two methods", analysis.rule.level,
                    has_control ? "the Bonferroni-Dunn test's" : "Nemenyi's"));
    if (has_control) notes.push_back("●/○: " + control + " is significantly better/worse.");
    if (roughest == RankDistribution::exact) notes.emplace_back("For so small a table, p is exact.");
    if (roughest == RankDistribution::sampled) {
        notes.emplace_back(
            "For so small a table, p comes from 10,000 to 100,000 random deals of each set's ranks, and is "
            "at least one over their number.");
    }
    return notes;
}

}  // namespace

doc::Row average_rank_row(const std::string& title, const RankAnalysis& ranks,
                          const std::vector<std::size_t>& methods) {
    const double best = std::ranges::min(ranks.friedman.average_ranks);
    doc::Row row{{title}};
    for (const std::size_t method : methods) {
        const std::optional<double> average = ranks.average_rank(method);
        row.push_back(
            {average ? fmt::format("{:.2f}", *average) : unscored_text(CellState::absent), average == best});
        if (average && ranks.control) row.back().text += verdict_mark(ranks.verdict(*ranks.control, method));
    }
    return row;
}

doc::Table rank_table(const ScoreBoard& board, const Analysis& analysis, const Ranking& ranking) {
    const std::vector<std::size_t> methods = ranked_among(analysis.methods(), ranking);
    doc::Panel averages{.title = "Average rank (1 is best)", .columns = {{"Metric"}}};
    averages.add_columns(names_at(board.methods, methods), doc::Align::right);
    doc::Panel tests{.title = "Do the ranks differ?", .columns = {{"Metric"}}};
    tests.add_columns({"Sets", "Chi-squared", "p", "F", "p of F", "CD"}, doc::Align::right);
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        const std::optional<RankAnalysis>& ranks = ranking.by_metric[i];
        if (!ranks) continue;
        averages.rows.push_back(average_rank_row(board.metrics[i].title, *ranks, methods));
        tests.rows.push_back(friedman_row(board.metrics[i], *ranks));
    }
    if (analysis.methods().size() > most_rank_columns)
        averages = averages.turned("Method", doc::Align::right);
    return {.caption = std::string(scope_caption(ranking.scope)),
            .panels = {averages, tests},
            .notes = rank_notes(board, analysis, ranking),
            .divisible = true};
}

}  // namespace mdcbench
