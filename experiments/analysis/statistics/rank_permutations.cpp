#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "core/numeric/random.hpp"
#include "experiments/analysis/statistics/significance.hpp"

namespace mdcbench {
namespace {

/// Twice the ranks or their sums, which are whole numbers.
using DoubledRanks = std::vector<std::int64_t>;

std::vector<DoubledRanks> doubled_rows(const Matrix<double>& ranks) {
    std::vector<DoubledRanks> rows(ranks.rows());
    for (std::size_t i = 0; i < ranks.rows(); ++i) {
        for (const double rank : ranks.row(i)) rows[i].push_back(std::llround(2 * rank));
    }
    return rows;
}

/// The sums add up to a constant, so their squares order the permutations as Friedman's statistic does.
std::int64_t spread_of(const DoubledRanks& sums) {
    return std::inner_product(sums.begin(), sums.end(), sums.begin(), std::int64_t{0});
}

std::int64_t observed_spread(const std::vector<DoubledRanks>& rows) {
    DoubledRanks sums(rows.front().size());
    for (const DoubledRanks& row : rows)
        std::transform(sums.begin(), sums.end(), row.begin(), sums.begin(), std::plus());
    return spread_of(sums);
}

}  // namespace

std::optional<double> exact_rank_spread_tail(const Matrix<double>& ranks) {
    constexpr std::size_t most_methods = 8;
    constexpr std::size_t most_steps = 400'000;
    if (ranks.cols() > most_methods) return std::nullopt;
    const std::vector<DoubledRanks> rows = doubled_rows(ranks);
    // Which method has which sum does not matter, so the sums are kept sorted.
    std::map<DoubledRanks, double> chances{{DoubledRanks(ranks.cols()), 1.0}};
    std::size_t steps = 0;
    for (DoubledRanks row : rows) {
        std::vector<DoubledRanks> permutations;
        std::sort(row.begin(), row.end());
        do {
            permutations.push_back(row);
        } while (std::next_permutation(row.begin(), row.end()));
        steps += chances.size() * permutations.size();
        if (steps > most_steps) return std::nullopt;
        std::map<DoubledRanks, double> next;
        for (const auto& [sums, chance] : chances) {
            for (const DoubledRanks& permutation : permutations) {
                std::transform(sums.begin(), sums.end(), permutation.begin(), row.begin(), std::plus());
                std::sort(row.begin(), row.end());
                next[row] += chance / static_cast<double>(permutations.size());
            }
        }
        chances = std::move(next);
    }
    const std::int64_t observed = observed_spread(rows);
    double tail = 0;
    for (const auto& [sums, chance] : chances) tail += spread_of(sums) >= observed ? chance : 0;
    return std::min(1.0, tail);
}

double sampled_rank_spread_tail(const Matrix<double>& ranks) {
    constexpr std::size_t most_permuted_ranks = 10'000'000;
    const std::size_t permutations =
        std::clamp<std::size_t>(most_permuted_ranks / ranks.values().size(), 10'000, 100'000);
    std::vector<DoubledRanks> rows = doubled_rows(ranks);
    const std::int64_t observed = observed_spread(rows);
    // Sorted, so that p depends neither on the order of the methods nor on that of the data sets.
    for (DoubledRanks& row : rows) std::sort(row.begin(), row.end());
    std::sort(rows.begin(), rows.end());
    Random random(0);
    std::size_t as_far = 1;
    for (std::size_t permutation = 1; permutation < permutations; ++permutation) {
        for (DoubledRanks& row : rows) random.shuffle<std::int64_t>(row);
        as_far += observed_spread(rows) >= observed ? 1U : 0U;
    }
    return static_cast<double>(as_far) / static_cast<double>(permutations);
}

}  // namespace mdcbench
