#include "experiments/analysis/statistics/analysis.hpp"

#include <algorithm>
#include <cmath>

namespace mdcbench {
namespace {

Finding judged(double p, bool control_leads, double level) {
    if (p >= level) return {p, Verdict::tie};
    return {p, control_leads ? Verdict::win : Verdict::loss};
}

std::optional<Finding> test_on_folds(const MetricScores& metric, const ScoreCell& control,
                                     const ScoreCell& other, double test_to_train, const TestRule& rule) {
    std::vector<double> leads;
    for (std::size_t fold = 0; fold < std::min(control.folds.size(), other.folds.size()); ++fold) {
        if (control.folds[fold] && other.folds[fold])
            leads.push_back(metric.lead(*control.folds[fold], *other.folds[fold]));
    }
    const std::size_t distinct = std::min({leads.size(), control.distinct_folds.value_or(leads.size()),
                                           other.distinct_folds.value_or(leads.size())});
    if (distinct < 2) return std::nullopt;
    const double correction = rule.kind == TestKind::paired_t ? 0 : test_to_train;
    return judged(corrected_t_test(leads, correction, distinct), mean_of(leads) > 0, rule.level);
}

PairAnalysis analyse_pair(const ScoreBoard& board, const MetricScores& metric, std::size_t control,
                          std::size_t other, const TestRule& rule) {
    PairAnalysis pair;
    std::vector<double> leads;
    for (std::size_t d = 0; d < board.datasets.size(); ++d) {
        const ScoreCell& ours = metric.cells(d, control);
        const ScoreCell& theirs = metric.cells(d, other);
        if (ours.scored() && theirs.scored()) leads.push_back(metric.lead(ours.mean, theirs.mean));
        pair.by_set.push_back(test_on_folds(metric, ours, theirs, board.test_to_train[d], rule));
    }
    pair.wilcoxon = wilcoxon(leads);
    pair.plain = pair.holm = finding_of(pair.wilcoxon, rule.level);
    return pair;
}

/// A pair without a common data set was never tested, so it does not count against the others.
void adjust_by_holm(std::span<PairAnalysis> pairs, double level) {
    std::vector<double> p;
    for (const PairAnalysis& pair : pairs) {
        if (pair.datasets() > 0) p.push_back(pair.plain.p);
    }
    const std::vector<double> adjusted = holm_adjusted(p);
    std::size_t next = 0;
    for (PairAnalysis& pair : pairs) {
        if (pair.datasets() > 0)
            pair.holm = judged(adjusted[next++], pair.plain.verdict == Verdict::win, level);
    }
}

CommonGround block_of(RankScope scope, const ScoreBoard& board, const MetricScores& metric,
                      std::vector<std::size_t> methods) {
    if (scope == RankScope::measured_methods) methods = board.measured(std::move(methods));
    for (std::size_t d = 0; scope == RankScope::all_sets && d < board.datasets.size(); ++d) {
        const auto lacks = [&](std::size_t method) { return !metric.cells(d, method).scored(); };
        // A data set on which the metric applies to nothing is no reason to drop a method.
        if (std::ranges::any_of(metric.cells.row(d), &ScoreCell::scored)) std::erase_if(methods, lacks);
    }
    return common_ground(metric, methods);
}

std::optional<RankAnalysis> analyse_ranks(const MetricScores& metric, const CommonGround& common,
                                          std::size_t control, const TestRule& rule) {
    if (common.methods.size() < 2 || common.datasets.size() < 2) return std::nullopt;
    Matrix<double> means(common.datasets.size(), common.methods.size());
    for (std::size_t i = 0; i < means.rows(); ++i) {
        for (std::size_t j = 0; j < means.cols(); ++j)
            means(i, j) = metric.cells(common.datasets[i], common.methods[j]).mean;
    }
    RankAnalysis ranks{common, friedman(means, metric.better)};
    if (rule.kind == TestKind::bonferroni_dunn && is_among(control, common.methods)) ranks.control = control;
    ranks.critical_difference = (ranks.control ? critical_difference_from_control : critical_difference)(
        means.cols(), means.rows(), rule.level);
    ranks.differ = ranks.friedman.iman_davenport_p < rule.level;
    return ranks;
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
    if (verdict == Verdict::tie) return "tie";
    return verdict == Verdict::win ? "win" : "loss";
}

Finding finding_of(const Wilcoxon& test, double level) {
    return judged(test.p, test.w_plus > test.w_minus, level);
}

std::size_t PairAnalysis::count(Verdict verdict) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        by_set, [&](const std::optional<Finding>& found) { return found && found->verdict == verdict; }));
}

std::optional<double> RankAnalysis::average_rank(std::size_t method) const {
    const auto found = std::ranges::find(methods, method);
    if (found == methods.end()) return std::nullopt;
    return friedman.average_ranks[static_cast<std::size_t>(found - methods.begin())];
}

Verdict RankAnalysis::verdict(std::size_t method, std::size_t other) const {
    const double lead = average_rank(other).value() - average_rank(method).value();
    if (!differ || std::abs(lead) < critical_difference) return Verdict::tie;
    return lead > 0 ? Verdict::win : Verdict::loss;
}

std::vector<std::pair<double, std::size_t>> RankAnalysis::best_first() const {
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(methods.size());
    for (std::size_t at = 0; at < methods.size(); ++at)
        order.emplace_back(friedman.average_ranks[at], methods[at]);
    std::sort(order.begin(), order.end());
    return order;
}

std::vector<std::size_t> Analysis::methods() const {
    std::vector<std::size_t> all{control};
    extend(all, against);
    return all;
}

bool Analysis::has_enough_sets(const PairAnalysis& pair) const {
    return pair.datasets() >= fewest_sets_for_wilcoxon(rule.level);
}

bool Analysis::has_enough_sets() const {
    return std::ranges::any_of(pairs.values(),
                               [&](const PairAnalysis& pair) { return has_enough_sets(pair); });
}

bool Analysis::has_t_tests() const {
    return std::ranges::any_of(pairs.values(), &PairAnalysis::has_t_tests);
}

double CommonGround::mean(const MetricScores& metric, std::size_t method) const {
    double sum = 0;
    for (const std::size_t dataset : datasets) sum += metric.cells(dataset, method).mean;
    return sum / static_cast<double>(datasets.size());
}

std::vector<double> CommonGround::means(const MetricScores& metric) const {
    return mapped(methods, [&](std::size_t method) { return mean(metric, method); });
}

CommonGround common_ground(const MetricScores& metric, const std::vector<std::size_t>& methods) {
    CommonGround common;
    for (const std::size_t method : methods) {
        if (std::ranges::any_of(metric.cells.column(method), &ScoreCell::scored))
            common.methods.push_back(method);
    }
    for (std::size_t d = 0; d < metric.cells.rows() && !common.methods.empty(); ++d) {
        const auto scored = [&](std::size_t method) { return metric.cells(d, method).scored(); };
        if (std::ranges::all_of(common.methods, scored)) common.datasets.push_back(d);
    }
    return common;
}

std::vector<Ranking> rankings_of(const ScoreBoard& board, const std::vector<std::size_t>& methods,
                                 const TestRule& rule) {
    std::vector<Ranking> rankings;
    std::vector<std::vector<CommonGround>> seen;
    for (const RankScope scope : {RankScope::all_methods, RankScope::measured_methods, RankScope::all_sets}) {
        std::vector<CommonGround> blocks = mapped(
            board.metrics, [&](const auto& metric) { return block_of(scope, board, metric, methods); });
        if (is_among(blocks, seen)) continue;
        Ranking ranking{.scope = scope};
        for (std::size_t i = 0; i < blocks.size(); ++i)
            ranking.by_metric.push_back(analyse_ranks(board.metrics[i], blocks[i], methods.front(), rule));
        const auto ranked = [](const std::optional<RankAnalysis>& ranks) { return ranks.has_value(); };
        if (std::ranges::any_of(ranking.by_metric, ranked)) rankings.push_back(std::move(ranking));
        seen.push_back(std::move(blocks));
    }
    return rankings;
}

Analysis analyse_pairs(const ScoreBoard& board, std::size_t control, std::vector<std::size_t> against,
                       const TestRule& rule) {
    if (against.empty()) against = board.all_methods();
    std::erase(against, control);
    Analysis analysis{.control = control, .against = std::move(against), .rule = rule};
    analysis.pairs = Matrix<PairAnalysis>(board.metrics.size(), analysis.against.size());
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        for (std::size_t j = 0; j < analysis.against.size(); ++j) {
            analysis.pairs(i, j) = analyse_pair(board, board.metrics[i], control, analysis.against[j], rule);
        }
        adjust_by_holm(analysis.pairs.row(i), rule.level);
    }
    return analysis;
}

Analysis analyse(const ScoreBoard& board, std::size_t control, std::vector<std::size_t> against,
                 const TestRule& rule) {
    Analysis analysis = analyse_pairs(board, control, std::move(against), rule);
    analysis.rankings = rankings_of(board, analysis.methods(), rule);
    return analysis;
}

}  // namespace mdcbench
