#include "experiments/analysis/statistics/significance.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// The upper tail P(X > x), for finite x >= 0.
double chi_squared_tail(double x, double degrees) {
    return cdf(complement(boost::math::chi_squared_distribution<double, InDouble>(degrees), x));
}

double fisher_f_tail(double x, double numerator_degrees, double denominator_degrees) {
    return cdf(complement(
        boost::math::fisher_f_distribution<double, InDouble>(numerator_degrees, denominator_degrees), x));
}

std::vector<std::size_t> ascending_order(std::span<const double> values) {
    std::vector<std::size_t> order = all_rows(values.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return values[at]; });
    return order;
}

double normal_below(double z) {
    return std::erfc(-z / std::numbers::sqrt2) / 2;
}

/// P(W <= statistic), where each rank joins W with chance 1/2. Doubling makes midranks whole numbers.
double exact_rank_sum_tail(const std::vector<double>& ranks, double statistic) {
    std::vector<double> chance(static_cast<std::size_t>(2 * statistic) + 1);
    chance[0] = 1;
    for (const double rank : ranks) {
        const auto step = static_cast<std::size_t>(2 * rank);
        for (std::size_t sum = chance.size(); sum-- > 0;) {
            chance[sum] = (chance[sum] + (sum >= step ? chance[sum - step] : 0)) / 2;
        }
    }
    return std::accumulate(chance.begin(), chance.end(), 0.0);
}

double normal_rank_sum_tail(const std::vector<double>& ranks, double statistic) {
    const double mean = std::accumulate(ranks.begin(), ranks.end(), 0.0) / 2;
    const double variance = std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0) / 4;
    return normal_below((statistic + 0.5 - mean) / std::sqrt(variance));
}

/// P(the range of k standard normal values <= width) = k integral phi(z) (Phi(z) - Phi(z - width))^(k-1).
/// The trapezoid rule converges exponentially on so smooth an integrand.
double normal_range_below(double width, double k) {
    constexpr int steps = 200;
    constexpr double step = 0.05;
    double sum = 0;
    for (int i = -steps; i <= steps; ++i) {
        const double z = i * step;
        sum += std::exp(-z * z / 2) * std::pow(normal_below(z) - normal_below(z - width), k - 1);
    }
    return k * sum * step / std::sqrt(2 * std::numbers::pi);
}

void choose_rank_distribution(Friedman& test, const Matrix<double>& ranks) {
    constexpr std::size_t most_sampled_sets = 30;
    constexpr std::size_t most_sampled_ranks = 3000;
    if (const std::optional<double> exact = exact_rank_spread_tail(ranks)) {
        test.p = test.iman_davenport_p = *exact;
    } else if (ranks.rows() <= most_sampled_sets && ranks.values().size() <= most_sampled_ranks) {
        test.distribution = RankDistribution::sampled;
        test.p = test.iman_davenport_p = sampled_rank_spread_tail(ranks);
    } else {
        test.distribution = RankDistribution::asymptotic;
        test.p = test.asymptotic_p;
        test.iman_davenport_p = test.asymptotic_f_p;
    }
}

}  // namespace

double mean_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> sample_deviation(std::span<const double> values) {
    if (values.size() < 2) return std::nullopt;
    const double mean = mean_of(values);
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

std::vector<double> midranks(std::span<const double> values) {
    const std::vector<std::size_t> order = ascending_order(values);
    std::vector<double> ranks(values.size());
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
        ++end;
        while (end < order.size() && values[order[end]] - values[order[first]] <= score_resolution) ++end;
        for (std::size_t at = first; at < end; ++at)
            ranks[order[at]] = static_cast<double>(first + 1 + end) / 2;
    }
    return ranks;
}

Wilcoxon wilcoxon(std::span<const double> differences) {
    std::vector<double> sizes;
    std::vector<bool> positive;
    for (const double difference : differences) {
        if (std::abs(difference) <= score_resolution) continue;
        sizes.push_back(std::abs(difference));
        positive.push_back(difference > 0);
    }
    Wilcoxon test{.n = sizes.size(), .zeros = differences.size() - sizes.size()};
    const std::vector<double> ranks = midranks(sizes);
    for (std::size_t i = 0; i < test.n; ++i) (positive[i] ? test.w_plus : test.w_minus) += ranks[i];
    const auto tail = test.n <= most_exact_differences ? exact_rank_sum_tail : normal_rank_sum_tail;
    test.p = std::min(1.0, 2 * tail(ranks, std::min(test.w_plus, test.w_minus)));
    return test;
}

std::size_t fewest_sets_for_wilcoxon(double level) {
    int sets = 1;
    while (std::ldexp(2.0, -sets) >= level) ++sets;
    return static_cast<std::size_t>(sets);
}

std::vector<double> holm_adjusted(std::span<const double> p) {
    std::vector<double> adjusted(p.size());
    auto remaining = static_cast<double>(p.size());
    double highest = 0;
    for (const std::size_t i : ascending_order(p)) {
        highest = std::max(highest, remaining-- * p[i]);
        adjusted[i] = std::min(1.0, highest);
    }
    return adjusted;
}

Friedman friedman(const Matrix<double>& scores, Better better) {
    const auto sets = static_cast<double>(scores.rows());
    const auto k = static_cast<double>(scores.cols());
    const double middle = (k + 1) / 2;
    // Ranks are multiples of 1/2, so these sums of squares are exact and may be compared with ==.
    std::vector<double> rank_sums(scores.cols());
    double total_squares = 0;
    Matrix<double> ranks(scores.rows(), scores.cols());
    for (std::size_t i = 0; i < scores.rows(); ++i) {
        const std::vector<double> ascending = midranks(scores.row(i));
        for (std::size_t j = 0; j < ascending.size(); ++j) {
            rank_sums[j] += ranks(i, j) = better == Better::lower ? ascending[j] : k + 1 - ascending[j];
            total_squares += (ascending[j] - middle) * (ascending[j] - middle);
        }
    }
    Friedman test;
    double between_squares = 0;
    for (const double sum : rank_sums) {
        test.average_ranks.push_back(sum / sets);
        between_squares += (sum - sets * middle) * (sum - sets * middle);
    }
    if (total_squares == 0) return test;
    test.chi2 = (k - 1) * between_squares / total_squares;
    test.asymptotic_p = chi_squared_tail(test.chi2, k - 1);
    const double residual = sets * total_squares - between_squares;
    test.iman_davenport_f =
        residual == 0 ? std::numeric_limits<double>::infinity() : (sets - 1) * between_squares / residual;
    test.asymptotic_f_p =
        residual == 0 ? 0 : fisher_f_tail(test.iman_davenport_f, k - 1, (k - 1) * (sets - 1));
    choose_rank_distribution(test, ranks);
    return test;
}

double nemenyi_q(std::size_t methods, double alpha) {
    constexpr int halvings = 40;
    double low = 0;
    double high = 16;
    for (int i = 0; i < halvings; ++i) {
        const double width = (low + high) / 2;
        (normal_range_below(width, static_cast<double>(methods)) < 1 - alpha ? low : high) = width;
    }
    return low / std::numbers::sqrt2;
}

double critical_difference(std::size_t methods, std::size_t datasets, double alpha) {
    const auto k = static_cast<double>(methods);
    return nemenyi_q(methods, alpha) * std::sqrt(k * (k + 1) / (6 * static_cast<double>(datasets)));
}

double critical_difference_from_control(std::size_t methods, std::size_t datasets, double alpha) {
    const auto k = static_cast<double>(methods);
    const double q =
        quantile(complement(boost::math::normal_distribution<double, InDouble>(), alpha / (2 * (k - 1))));
    return q * std::sqrt(k * (k + 1) / (6 * static_cast<double>(datasets)));
}

double corrected_t_test(std::span<const double> differences, double test_to_train,
                        std::optional<std::size_t> distinct) {
    const auto all = static_cast<double>(differences.size());
    const double folds = std::min(all, static_cast<double>(distinct.value_or(differences.size())));
    const double mean = mean_of(differences);
    // Copies of each fold leave the variance as one copy gives it.
    const double deviation =
        sample_deviation(differences).value() * std::sqrt((all - 1) / all * folds / (folds - 1));
    if (std::abs(mean) <= score_resolution) return 1;
    if (deviation <= score_resolution) return std::pow(0.5, folds - 1);
    const double t = mean / (deviation * std::sqrt(1 / folds + test_to_train));
    return fisher_f_tail(t * t, 1, folds - 1);  // t^2 follows F(1, J - 1)
}

}  // namespace mdcbench
