#include "baselines/network/structure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

constexpr double no_score = -std::numeric_limits<double>::infinity();

/// A dimension's fitted sets, each with the best score among it and its subsets.
using BestWithin = std::map<DimensionSet, double>;

/// The best score among the proper subsets of `set`; infinite if one of them was not worth fitting.
double best_below(const BestWithin& known, const DimensionSet& set) {
    double best = no_score;
    for (const std::size_t j : set) {
        DimensionSet smaller = set;
        std::erase(smaller, j);
        const auto found = known.find(smaller);
        if (found == known.end()) return -no_score;
        best = std::max(best, found->second);
    }
    return best;
}

/// Each set with one more dimension, after its last. One with a single class would tell nothing.
std::vector<DimensionSet> grown_sets(const std::vector<DimensionSet>& sets, const ClassColumns& columns) {
    std::vector<DimensionSet> grown;
    for (const DimensionSet& set : sets) {
        for (std::size_t j = set.empty() ? 0 : set.back() + 1; j < columns.dimensions(); ++j) {
            if (columns.count(j) > 1) grown.emplace_back(set).push_back(j);
        }
    }
    return grown;
}

std::size_t mask_of(const DimensionSet& set) {
    std::size_t mask = 0;
    for (const std::size_t j : set) mask |= std::size_t{1} << j;
    return mask;
}

}  // namespace

double parents_penalty(double rows, std::size_t classes, std::size_t parts) {
    return std::log(std::max(rows, 1.0)) / 2 * static_cast<double>((classes - 1) * parts);
}

std::vector<std::vector<ParentSet>> candidate_parents(const Features& x, const Targets& y,
                                                      std::size_t most_parents, const Learner& learner,
                                                      Context& context) {
    const ClassColumns columns(y);
    const std::size_t q = y.dimensions();
    std::vector<BestWithin> known(q);
    /// The dimensions for which `set` is worth fitting, with its score, or no_score if a subset beats it.
    const auto scores_of = [&](const DimensionSet& set) {
        std::size_t parts = 1;
        for (const std::size_t j : set) parts *= columns.count(j);
        const auto penalty = [&](std::size_t j) {
            return parents_penalty(total_weight(y), columns.count(j), parts);
        };
        std::map<std::size_t, double> floors;
        std::map<std::size_t, double> scores;
        for (std::size_t j = 0; j < q; ++j) {
            const double floor = best_below(known[j], set) + penalty(j);
            if (is_among(j, set) || floor >= 0) continue;
            floors[j] = floor;
            scores[j] = no_score;
        }
        if (floors.empty()) return scores;
        for (const auto& [j, log_likelihood] : log_likelihoods_above(floors, x, y, set, learner, context))
            scores[j] = log_likelihood - penalty(j);
        return scores;
    };

    std::vector<std::vector<ParentSet>> candidates(q);
    std::vector<DimensionSet> sets(1);
    for (std::size_t size = 0; size <= most_parents && !sets.empty(); ++size) {
        std::vector<std::map<std::size_t, double>> scores(sets.size());
        parallel_for(sets.size(), [&](std::size_t s) { scores[s] = scores_of(sets[s]); });
        std::vector<DimensionSet> fitted;
        for (std::size_t s = 0; s < sets.size(); ++s) {
            if (!scores[s].empty()) fitted.push_back(sets[s]);
            for (const auto& [j, score] : scores[s]) {
                const double below = best_below(known[j], sets[s]);
                if (size == 0 || score > below) candidates[j].push_back({sets[s], score});
                known[j][sets[s]] = std::max(score, below);
            }
        }
        sets = grown_sets(fitted, columns);
    }
    return candidates;
}

std::vector<DimensionSet> best_graph(std::vector<std::vector<ParentSet>> candidates) {
    const std::size_t q = candidates.size();
    std::vector<std::vector<std::size_t>> masks(q);
    for (std::size_t j = 0; j < q; ++j) {
        std::ranges::stable_sort(candidates[j], {}, [](const ParentSet& one) {
            return std::pair(-one.score, one.parents.size());
        });
        for (const ParentSet& one : candidates[j]) masks[j].push_back(mask_of(one.parents));
    }
    const auto best_inside = [&](std::size_t j, std::size_t allowed) -> const ParentSet& {
        std::size_t at = 0;
        while ((masks[j][at] & ~allowed) != 0) ++at;
        return candidates[j][at];
    };

    // The best graph on a subset has some dimension that is no other's parent.
    std::vector<double> best(std::size_t{1} << q);
    std::vector<std::size_t> last(best.size(), q);
    for (std::size_t subset = 1; subset < best.size(); ++subset) {
        for (std::size_t j = 0; j < q; ++j) {
            const std::size_t rest = subset & ~(std::size_t{1} << j);
            if (rest == subset) continue;
            const double total = best[rest] + best_inside(j, rest).score;
            if (last[subset] < q && !(total > best[subset])) continue;
            best[subset] = total;
            last[subset] = j;
        }
    }
    std::vector<DimensionSet> graph(q);
    for (std::size_t subset = best.size() - 1; subset != 0;) {
        const std::size_t j = last[subset];
        subset &= ~(std::size_t{1} << j);
        graph[j] = best_inside(j, subset).parents;
    }
    return graph;
}

}  // namespace mdcbench
