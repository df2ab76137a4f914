#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/support/text.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_named_methods = 6;

/// The methods named like "KNN(k=8)", by the name of their grid.
std::map<std::string, std::vector<std::size_t>> grids_among(const ScoreBoard& board,
                                                            const std::vector<std::size_t>& methods) {
    std::map<std::string, std::vector<std::size_t>> grids;
    for (const std::size_t method : methods) {
        const std::string& name = board.methods[method];
        const std::size_t open = name.rfind('(', name.find('='));
        if (name.ends_with(')') && name.find('=') != std::string::npos && open != std::string::npos)
            grids[name.substr(0, open)].push_back(method);
    }
    std::erase_if(grids, [](const auto& grid) { return grid.second.size() < 2; });
    return grids;
}

std::optional<std::string> grid_sentence(const ScoreBoard& board, const std::string& name,
                                         const std::vector<std::size_t>& points) {
    const MetricScores& metric = board.metrics.front();
    const CommonGround common = common_ground(metric, points);
    if (common.datasets.empty()) return std::nullopt;
    const std::vector<double> means = common.means(metric);
    const int decimals = decimals_for(metric);
    const auto [least, most] = std::ranges::minmax_element(means);
    return fmt::format(
        "The {} of {} range from {} to {} in {}. Picking one by these test folds would flatter it; "
        "\"tune\": true picks by the training rows.",
        counted(means.size(), "setting"), name, score_text(*least, decimals), score_text(*most, decimals),
        metric.title);
}

std::optional<std::string> best_method_sentence(const ScoreBoard& board,
                                                const std::vector<std::size_t>& methods) {
    const MetricScores& metric = board.metrics.front();
    const CommonGround common = common_ground(metric, methods);
    if (common.datasets.empty()) return std::nullopt;
    const std::vector<double> means = common.means(metric);
    const int decimals = decimals_for(metric);
    const double best = *std::max_element(means.begin(), means.end(),
                                          [&](double a, double b) { return metric.lead(a, b) < 0; });
    std::vector<std::string> leaders;
    for (std::size_t at = 0; at < means.size(); ++at) {
        if (score_text(means[at], decimals) == score_text(best, decimals))
            leaders.push_back(board.methods[common.methods[at]]);
    }
    const std::string where = common.datasets.size() == 1
                                  ? "On " + board.datasets[common.datasets.front()]
                                  : "Averaged over " + sets_covered(board, common.datasets);
    const std::string_view verb = means.size() == 1     ? "has a"
                                  : leaders.size() == 1 ? "has the best"
                                                        : "share the best";
    return fmt::format("{}, {} {} {}: {}.", where, listed(leaders, most_named_methods), verb, metric.title,
                       score_text(best, decimals));
}

std::optional<std::string> leaders_sentence(const ScoreBoard& board, const Ranking& ranking) {
    constexpr std::size_t most_leaders = 3;
    const std::optional<RankAnalysis>& ranks = ranking.by_metric.front();
    if (!ranks) return std::nullopt;
    std::vector<std::string> leaders;
    for (const auto& [average, method] : ranks->best_first()) {
        if (leaders.size() < most_leaders)
            leaders.push_back(fmt::format("{} ({:.2f})", board.methods[method], average));
    }
    return fmt::format("Among {} on {}, the best average ranks in {} go to {}.",
                       counted(ranks->methods.size(), "method"), counted(ranks->datasets.size(), "data set"),
                       board.metrics.front().title, listed(leaders));
}

/// The first metric's ranks, if they have the Bonferroni-Dunn test.
const RankAnalysis* ranks_with_control(const Analysis& analysis) {
    if (analysis.rankings.empty()) return nullptr;
    const std::optional<RankAnalysis>& ranks = analysis.rankings.front().by_metric.front();
    return ranks && ranks->control ? &*ranks : nullptr;
}

/// Against the j-th other method: across the data sets if there are enough, on the folds if there is one, and
/// else nothing.
std::optional<Verdict> deciding_verdict(const ScoreBoard& board, const Analysis& analysis, std::size_t j) {
    if (const RankAnalysis* ranks = ranks_with_control(analysis)) {
        if (!is_among(analysis.against[j], ranks->methods)) return std::nullopt;
        return ranks->verdict(analysis.control, analysis.against[j]);
    }
    const PairAnalysis& pair = analysis.pairs(0, j);
    if (board.datasets.size() == 1 && pair.by_set.front()) return pair.by_set.front()->verdict;
    if (analysis.has_enough_sets(pair)) return pair.plain.verdict;
    return std::nullopt;
}

std::optional<std::string> control_sentence(const ScoreBoard& board, const Analysis& analysis) {
    std::vector<std::string> clauses;
    const std::array<std::pair<Verdict, std::string>, 3> phrases{
        {{Verdict::win, "significantly better than "},
         {Verdict::loss, "significantly worse than "},
         {Verdict::tie, "not significantly different from "}}};
    for (const auto& [verdict, phrase] : phrases) {
        std::vector<std::string> others;
        for (std::size_t j = 0; j < analysis.against.size(); ++j) {
            if (deciding_verdict(board, analysis, j) == verdict)
                others.push_back(board.methods[analysis.against[j]]);
        }
        if (!others.empty()) clauses.push_back(phrase + listed(others, most_named_methods));
    }
    if (clauses.empty()) return std::nullopt;
    const std::string test =
        ranks_with_control(analysis) != nullptr
            ? fmt::format("Bonferroni-Dunn test at {}", analysis.rule.level)
            : fmt::format("{} at {}, not adjusted for several comparisons",
                          board.datasets.size() == 1 ? t_test_name(analysis) : "Wilcoxon test",
                          analysis.rule.level);
    return fmt::format("In {}, {} is {} ({}).", board.metrics.front().title, board.methods[analysis.control],
                       join(clauses, "; "), test);
}

/// A quoted method has no folds to test, and so is not among the opponents.
std::optional<std::string> tally_sentence(const ScoreBoard& board, const Analysis& analysis) {
    std::vector<std::string> opponents;
    std::set<std::size_t> datasets;
    for (std::size_t j = 0; j < analysis.against.size(); ++j) {
        for (std::size_t d = 0; d < board.datasets.size(); ++d) {
            if (analysis.pairs(0, j).by_set[d]) datasets.insert(d);
        }
        if (analysis.pairs(0, j).has_t_tests()) opponents.push_back(board.methods[analysis.against[j]]);
    }
    if (opponents.empty()) return std::nullopt;
    const auto count = [&](Verdict verdict) {
        std::size_t sum = 0;
        for (const PairAnalysis& pair : analysis.pairs.row(0)) sum += pair.count(verdict);
        return sum;
    };
    return fmt::format(
        "In {}, {} wins {}, ties {} and loses {} of its meetings with {} on {} ({} at {}, not adjusted for "
        "several comparisons).",
        board.metrics.front().title, board.methods[analysis.control], count(Verdict::win),
        count(Verdict::tie), count(Verdict::loss), listed(opponents, most_named_methods),
        counted(datasets.size(), "data set"), t_test_name(analysis), analysis.rule.level);
}

}  // namespace

std::vector<std::string> plain_summary(const ScoreBoard& board, const std::vector<std::size_t>& methods) {
    std::vector<std::string> sentences;
    const auto grids = grids_among(board, methods);
    std::vector<std::size_t> single = methods;
    for (const auto& [name, points] : grids) {
        for (const std::size_t point : points) std::erase(single, point);
    }
    if (auto best = best_method_sentence(board, single))
        sentences.push_back(grids.empty() ? std::move(*best) : "Grids aside: " + *best);
    for (const auto& [name, points] : grids) {
        if (auto range = grid_sentence(board, name, points)) sentences.push_back(std::move(*range));
    }
    return sentences;
}

std::vector<std::string> control_summary(const ScoreBoard& board, const Analysis& analysis) {
    std::vector<std::string> sentences;
    // With empty cells no one mean covers everything, so each ranking is described.
    if (analysis.rankings.size() > 1 && grids_among(board, analysis.methods()).empty()) {
        for (const Ranking& ranking : analysis.rankings) {
            if (auto leaders = leaders_sentence(board, ranking)) sentences.push_back(std::move(*leaders));
        }
    }
    const bool by_tally = analysis.rule.is_on_folds() && board.datasets.size() > 1;
    if (auto sentence = (by_tally ? tally_sentence : control_sentence)(board, analysis))
        sentences.push_back(std::move(*sentence));
    return sentences;
}

}  // namespace mdcbench
