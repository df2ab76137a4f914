#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/metrics/metric.hpp"
#include "experiments/results/requests.hpp"

namespace mdcbench {

/// Scores, and differences of scores, this close to each other are equal.
constexpr double score_resolution = 1e-12;
/// The exact distribution costs n^3; above this many differences the normal approximation stands in.
constexpr std::size_t most_exact_differences = 500;

[[nodiscard]] double mean_of(std::span<const double> values);
/// With divisor n - 1; nothing for fewer than two values.
[[nodiscard]] std::optional<double> sample_deviation(std::span<const double> values);
/// From 1 for the smallest value. Equal values share the mean of their ranks.
[[nodiscard]] std::vector<double> midranks(std::span<const double> values);

struct Wilcoxon {
    std::size_t n = 0;  ///< the differences that are not zero
    std::size_t zeros = 0;
    double w_plus = 0;  ///< the sum of the ranks of the positive differences
    double w_minus = 0;
    double p = 1;
};

/// The two-sided signed-rank test. Zeros are dropped, ties take midranks, and p is twice the smaller
/// tail of the permutation distribution of those ranks.
[[nodiscard]] Wilcoxon wilcoxon(std::span<const double> differences);

/// With fewer data sets, winning on all of them still gives that test a p above `level`.
[[nodiscard]] std::size_t fewest_sets_for_wilcoxon(double level);

/// Holm's step-down adjusted p-values, in the order given.
[[nodiscard]] std::vector<double> holm_adjusted(std::span<const double> p);

/// Where Friedman's p comes from. The approximations are too small on small tables.
enum class RankDistribution {
    exact,       ///< all permutations of each data set's ranks
    sampled,     ///< random permutations
    asymptotic,  ///< chi-squared and F, for tables that are large
};

struct Friedman {
    std::vector<double> average_ranks;  ///< per method; 1 is best
    double chi2 = 0;                    ///< corrected for ties
    double iman_davenport_f = 0;        ///< infinite if all data sets agree on the order
    RankDistribution distribution = RankDistribution::exact;
    double p = 1;
    double iman_davenport_p = 1;  ///< F rises with chi2, so this is `p` unless they are asymptotic
    double asymptotic_p = 1;      ///< with k - 1 degrees of freedom
    double asymptotic_f_p = 1;    ///< with k - 1 and (k - 1)(N - 1)
};

/// scores: N data sets x k methods, at least 2 x 2.
[[nodiscard]] Friedman friedman(const Matrix<double>& scores, Better better);

/// The upper `alpha` point of the range of k standard normal values, divided by sqrt(2).
[[nodiscard]] double nemenyi_q(std::size_t methods, double alpha);
/// The least difference of two average ranks that Nemenyi's test calls significant.
[[nodiscard]] double critical_difference(std::size_t methods, std::size_t datasets, double alpha);

/// The same for the Bonferroni-Dunn test, which compares one control with each other method.
[[nodiscard]] double critical_difference_from_control(std::size_t methods, std::size_t datasets,
                                                      double alpha);

/// The two-sided p of Nadeau and Bengio's corrected resampled t-test on the differences of J >= 2
/// folds: t = mean / sqrt((1 / J + test_to_train) variance), with J - 1 degrees of freedom. If the
/// differences come from fewer `distinct` folds, met again with other seeds, J is that number. Without any
/// variance there is no t, and p is the sign test's. With `test_to_train` 0, it is Student's paired t-test.
[[nodiscard]] double corrected_t_test(std::span<const double> differences, double test_to_train,
                                      std::optional<std::size_t> distinct = {});

/// The chance that the methods' rank sums spread at least as far as in `ranks`, N data sets x k midranks, if
/// each data set's ranks are permuted at random. Nothing if counting all permutations would take too long.
[[nodiscard]] std::optional<double> exact_rank_spread_tail(const Matrix<double>& ranks);

/// The same chance, estimated from random permutations with a fixed seed. The observed ranks count as one of
/// them, so it is never 0.
[[nodiscard]] double sampled_rank_spread_tail(const Matrix<double>& ranks);

}  // namespace mdcbench
