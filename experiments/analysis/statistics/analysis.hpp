#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "experiments/analysis/statistics/score_board.hpp"
#include "experiments/analysis/statistics/significance.hpp"

namespace mdcbench {

/// The outcome of a test, from the control's side.
enum class Verdict { win, tie, loss };

[[nodiscard]] std::string_view verdict_name(Verdict verdict);

struct Finding {
    double p = 1;
    Verdict verdict = Verdict::tie;
};

/// The verdict of a test on the differences between the control's scores and another method's.
[[nodiscard]] Finding finding_of(const Wilcoxon& test, double level = significance_level);

/// The control against one other method, on one metric.
struct PairAnalysis {
    Wilcoxon wilcoxon;  ///< over the means of the data sets that both have; w_plus favours the control
    Finding plain;
    Finding holm;                                ///< adjusted over the methods that the control meets
    std::vector<std::optional<Finding>> by_set;  ///< the t-test, where both have two folds or more

    [[nodiscard]] std::size_t datasets() const { return wilcoxon.n + wilcoxon.zeros; }
    [[nodiscard]] bool has_t_tests() const {
        return std::ranges::any_of(by_set, [](const auto& test) { return test.has_value(); });
    }
    /// On how many data sets the t-test gives this verdict.
    [[nodiscard]] std::size_t count(Verdict verdict) const;
};

/// The methods that have a score on some data set, and the data sets on which all of those have one.
struct CommonGround {
    std::vector<std::size_t> methods;  ///< indices into the board's
    std::vector<std::size_t> datasets;

    bool operator==(const CommonGround&) const = default;
    /// A method's mean score over those data sets.
    [[nodiscard]] double mean(const MetricScores& metric, std::size_t method) const;
    /// The mean score of each of `methods` over those data sets.
    [[nodiscard]] std::vector<double> means(const MetricScores& metric) const;
};
[[nodiscard]] CommonGround common_ground(const MetricScores& metric, const std::vector<std::size_t>& methods);

/// Friedman's test and the one that follows it on one metric, over a block of the board in which every cell
/// has a score.
struct RankAnalysis : CommonGround {
    Friedman friedman;  ///< its average ranks are in the order of `methods`
    double critical_difference = 0;
    std::optional<std::size_t> control;  ///< set for the Bonferroni-Dunn test; else the test is Nemenyi's
    bool differ = false;  ///< whether Friedman's test finds a difference, without which no two methods differ

    /// Nothing for a method that is not ranked.
    [[nodiscard]] std::optional<double> average_rank(std::size_t method) const;
    /// Of a ranked method against another, from the side of the first.
    [[nodiscard]] Verdict verdict(std::size_t method, std::size_t other) const;
    /// Each average rank with its method.
    [[nodiscard]] std::vector<std::pair<double, std::size_t>> best_first() const;
};

/// How a ranking finds such a block where cells are empty. Each leaves out the methods with no score at all.
enum class RankScope {
    all_methods,       ///< on the data sets that all of them have
    measured_methods,  ///< the same without the quoted ones
    all_sets,          ///< the methods that have every data set
};

struct Ranking {
    RankScope scope = RankScope::all_methods;
    std::vector<std::optional<RankAnalysis>> by_metric;  ///< each needs two methods on two data sets
};

/// One control against some other methods, on every metric of a board.
struct Analysis {
    std::size_t control = 0;
    std::vector<std::size_t> against;
    TestRule rule;                  ///< the t-test is the corrected one, unless this asks for the plain one
    Matrix<PairAnalysis> pairs;     ///< metrics x against
    std::vector<Ranking> rankings;  ///< of the scopes that differ: just one if no cell is empty

    /// The control, and then the others.
    [[nodiscard]] std::vector<std::size_t> methods() const;
    /// Whether a pair shares enough data sets for the Wilcoxon test to reach significance, and whether any
    /// does.
    [[nodiscard]] bool has_enough_sets(const PairAnalysis& pair) const;
    [[nodiscard]] bool has_enough_sets() const;
    [[nodiscard]] bool has_t_tests() const;
};

/// Analysis::rankings alone. The first of `methods` is the control.
[[nodiscard]] std::vector<Ranking> rankings_of(const ScoreBoard& board,
                                               const std::vector<std::size_t>& methods, const TestRule& rule);
/// An analysis without the rankings. With nothing in `against`, the control meets all other methods.
[[nodiscard]] Analysis analyse_pairs(const ScoreBoard& board, std::size_t control,
                                     std::vector<std::size_t> against, const TestRule& rule);
/// The same with the rankings.
[[nodiscard]] Analysis analyse(const ScoreBoard& board, std::size_t control,
                               std::vector<std::size_t> against = {}, const TestRule& rule = {});

}  // namespace mdcbench
