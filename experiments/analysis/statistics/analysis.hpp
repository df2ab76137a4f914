#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "experiments/analysis/statistics/score_board.hpp"
#include "experiments/analysis/statistics/significance.hpp"

namespace mdcbench {

/// How the control fares.
enum class Verdict { win, tie, loss };

[[nodiscard]] std::string_view verdict_name(Verdict verdict);

struct Finding {
    double p = 1;
    Verdict verdict = Verdict::tie;
};

/// For a test on the control's leads.
[[nodiscard]] Finding finding_of(const Wilcoxon& test);

/// The control against one other method, on one metric.
struct PairAnalysis {
    Wilcoxon wilcoxon;  ///< over the means of the data sets that both have; w_plus favours the control
    Finding plain;
    Finding holm;                                ///< adjusted over the methods that the control meets
    std::vector<std::optional<Finding>> by_set;  ///< the corrected t-test, where both have two folds or more

    [[nodiscard]] std::size_t datasets() const { return wilcoxon.n + wilcoxon.zeros; }
    /// On how many data sets the t-test gives this verdict.
    [[nodiscard]] std::size_t count(Verdict verdict) const;
};

/// Friedman's and Nemenyi's tests on one metric. They leave out the methods that have no score at
/// all, and then the data sets on which a method lacks one.
struct RankAnalysis {
    std::vector<std::size_t> methods;  ///< indices into the board's, as Friedman::average_ranks has them
    std::size_t datasets = 0;
    Friedman friedman;
    double critical_difference = 0;
};

/// One control against some other methods, on every metric of a board.
struct Analysis {
    std::size_t control = 0;
    std::vector<std::size_t> against;
    Matrix<PairAnalysis> pairs;                      ///< metrics x against
    std::vector<std::optional<RankAnalysis>> ranks;  ///< per metric; needs two methods on two data sets

    /// The control, and then the others.
    [[nodiscard]] std::vector<std::size_t> methods() const;
    /// Whether some pair shares enough data sets for the Wilcoxon test to reach significance.
    [[nodiscard]] bool has_enough_sets() const;
    [[nodiscard]] bool has_t_tests() const;
};

/// With nothing in `against`, the control meets all other methods.
[[nodiscard]] Analysis analyse(const ScoreBoard& board, std::size_t control,
                               std::vector<std::size_t> against = {});

/// The methods that have a score on some data set, and the data sets on which all of those have one.
struct CommonGround {
    std::vector<std::size_t> methods;
    std::vector<std::size_t> datasets;

    /// A method's mean score over those data sets.
    [[nodiscard]] double mean(const MetricScores& metric, std::size_t method) const;
};
[[nodiscard]] CommonGround common_ground(const MetricScores& metric, const std::vector<std::size_t>& methods);

}  // namespace mdcbench
