#include "core/model/nesting.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <tuple>

#include "core/table/folds.hpp"
#include "core/table/splitter.hpp"

namespace mdcbench {
namespace {

/// How many cases have each pair of two targets' classes.
struct PairCounts {
    Matrix<double> cells;
    std::vector<double> of_parents;
    std::vector<double> of_children;
    double all = 0;

    PairCounts(const Targets& y, std::span<const std::size_t> cases, std::size_t parent, std::size_t child)
        : cells(y.class_counts()[parent], y.class_counts()[child]),
          of_parents(cells.rows()),
          of_children(cells.cols()) {
        std::set<std::tuple<std::size_t, ClassId, ClassId>> met;
        for (std::size_t i = 0; i < y.rows(); ++i) {
            const ClassId a = y(i, parent);
            const ClassId b = y(i, child);
            if (a == no_class || b == no_class) continue;
            if (!cases.empty() && !met.emplace(cases[i], a, b).second) continue;
            ++cells(a, b);
            ++of_parents[a];
            ++of_children[b];
            ++all;
        }
    }

    [[nodiscard]] double goodman_kruskal_lambda() const {
        double guesses = 0;
        double right = 0;
        for (std::size_t b = 0; b < cells.cols(); ++b) {
            if (of_children[b] == 0) continue;
            guesses += of_children[b] - 1;
            right += std::ranges::max(cells.column(b)) - 1;
        }
        const double without_child = std::ranges::max(of_parents) / all;
        return (right / std::max(guesses, 1.0) - without_child) / (1 - without_child);
    }

    /// By the rules that Nesting states.
    [[nodiscard]] bool are_nested() const {
        constexpr double least_lacking_rows = 5;
        constexpr double least_lambda = 0.75;
        constexpr double least_share_of_strict = 0.5;
        constexpr double most_single_pairs = 0.1;
        double lacking = 0;  // the rows that a random pairing would give a pair that training lacks
        double lacking_if_strict = 0;
        double pairs = 0;
        double single_pairs = 0;
        for (std::size_t a = 0; a < cells.rows(); ++a) {
            if (of_parents[a] == 0) continue;
            lacking_if_strict += of_parents[a] * (all - of_parents[a]) / all;
            for (std::size_t b = 0; b < cells.cols(); ++b) {
                lacking += cells(a, b) == 0 ? of_parents[a] * of_children[b] / all : 0;
                pairs += cells(a, b) > 0 ? 1 : 0;
                single_pairs += cells(a, b) == 1 && of_parents[a] > 1 && of_children[b] > 1 ? 1 : 0;
            }
        }
        if (lacking < least_lacking_rows) return false;
        return goodman_kruskal_lambda() >= least_lambda ||
               (lacking >= least_share_of_strict * lacking_if_strict &&
                single_pairs <= most_single_pairs * pairs);
    }

    /// For NestedPair::exists, given the classes that any row has.
    [[nodiscard]] Matrix<std::uint32_t> existing(const std::set<ClassId>& parents,
                                                 const std::set<ClassId>& children) const {
        Matrix<std::uint32_t> exists(cells.rows(), cells.cols());
        for (const ClassId a : parents) {
            for (const ClassId b : children)
                exists(a, b) = cells(a, b) > 0 || of_parents[a] == 0 || of_children[b] == 0 ? 1U : 0U;
        }
        return exists;
    }
};

struct ClassWorth {
    double worth = 0;
    ClassId class_id = 0;
};

/// Branch and bound for the combination of greatest worth. Each choice of a class removes the classes of
/// other targets that do not go with it, and the best that remain bound what the branch can reach. For a
/// parent with any number of children that bound is exact.
class CombinationSearch {
public:
    /// The classes that each target may still get, best first. Targets outside the search have none.
    using Candidates = std::vector<std::vector<ClassWorth>>;

    /// Only `pairs` are looked at, and `targets` are chosen in their order.
    CombinationSearch(std::vector<const NestedPair*> pairs, std::vector<std::size_t> targets)
        : pairs_(std::move(pairs)), targets_(std::move(targets)) {}

    /// Writes the best combination to `classes`, if there is any.
    void choose(const Candidates& candidates, std::span<ClassId> classes, std::size_t at = 0) {
        if (at == targets_.size()) {
            best_ = bound(candidates);
            for (const std::size_t j : targets_) classes[j] = candidates[j].front().class_id;
            return;
        }
        const std::size_t j = targets_[at];
        for (const ClassWorth& chosen : candidates[j]) {
            Candidates left = candidates;
            left[j] = {chosen};
            if (bound(left) <= best_ || ++steps_ > most_steps) return;
            for (const NestedPair* pair : pairs_) {
                if (pair->parent != j && pair->child != j) continue;
                std::erase_if(left[pair->parent == j ? pair->child : pair->parent],
                              [&](const ClassWorth& other) {
                                  return !pair->allows(j, chosen.class_id, other.class_id);
                              });
            }
            if (bound(left) > best_) choose(left, classes, at + 1);
        }
    }

private:
    /// Ends the search, with the best found so far, if many loosely nested targets make it explode.
    static constexpr std::size_t most_steps = 10'000;
    static constexpr double unreachable = -std::numeric_limits<double>::infinity();

    [[nodiscard]] double bound(const Candidates& candidates) const {
        double sum = 0;
        for (const std::size_t j : targets_) {
            if (candidates[j].empty()) return unreachable;
            sum += candidates[j].front().worth;
        }
        return sum;
    }

    std::vector<const NestedPair*> pairs_;
    std::vector<std::size_t> targets_;
    double best_ = unreachable;
    std::size_t steps_ = 0;
};

/// One target's classes, best first. With weights the aim is balanced accuracy, which is a mean over the
/// classes.
std::vector<ClassWorth> by_worth(std::span<const double> probabilities, std::span<const double> weights) {
    // Of a parent and a child that are equally sure, the child is kept: it says more.
    constexpr double favour_per_class = 1e-12;
    const auto count = static_cast<double>(probabilities.size());
    std::vector<ClassWorth> classes;
    for (ClassId a = 0; a < probabilities.size(); ++a) {
        const double weight = weights.empty() ? 1 : weights[a] / count;
        classes.push_back({probabilities[a] * weight * (1 + favour_per_class * count), a});
    }
    std::ranges::stable_sort(classes, std::greater(), &ClassWorth::worth);
    return classes;
}

}  // namespace

Nesting::Nesting(std::vector<NestedPair> pairs, const Shape& shape)
    : pairs_(std::move(pairs)), offsets_(shape.score_offsets()), families_(all_rows(shape.dimensions())) {
    for (const NestedPair& pair : pairs_) {
        const auto [kept, merged] = std::minmax({families_[pair.parent], families_[pair.child]});
        std::ranges::replace(families_, merged, kept);
    }
}

Nesting Nesting::fit(const Targets& y) {
    constexpr std::size_t fewest_children = 3;
    if (y.is_multi_label()) return {};
    std::vector<std::set<ClassId>> present(y.dimensions());
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (std::size_t j = 0; j < y.dimensions(); ++j) {
            if (y(i, j) != no_class) present[j].insert(y(i, j));
        }
    }
    const std::vector<std::size_t> cases = cases_of(y);
    std::vector<NestedPair> pairs;
    for (std::size_t child = 0; child < y.dimensions(); ++child) {
        if (present[child].size() < fewest_children) continue;
        for (std::size_t parent = 0; parent < y.dimensions(); ++parent) {
            if (std::pair(present[parent].size(), parent) >= std::pair(present[child].size(), child))
                continue;
            const PairCounts counts(y, cases, parent, child);
            if (counts.are_nested())
                pairs.push_back({parent, child, counts.existing(present[parent], present[child])});
        }
    }
    return {std::move(pairs), Shape{0, y.class_counts()}};
}

Nesting Nesting::load(ArchiveReader& archive, const Shape& shape) {
    std::vector<NestedPair> pairs;
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        const NestedPair& pair = pairs.emplace_back(
            NestedPair{archive.read_size(), archive.read_size(), archive.read_matrix<std::uint32_t>()});
        ArchiveReader::require(pair.parent != pair.child &&
                                   std::max(pair.parent, pair.child) < shape.dimensions() &&
                                   pair.exists.rows() == shape.class_counts[pair.parent] &&
                                   pair.exists.cols() == shape.class_counts[pair.child],
                               "a pair of nested targets");
    }
    return {std::move(pairs), shape};
}

void Nesting::save(ArchiveWriter& archive) const {
    archive.write_size(pairs_.size());
    for (const NestedPair& pair : pairs_) {
        archive.write_size(pair.parent);
        archive.write_size(pair.child);
        archive.write_matrix(pair.exists);
    }
}

void Nesting::condition(std::span<double> probabilities, std::span<const ClassId> known) const {
    // Leaves the classes within reach that the model ruled out.
    constexpr double least_probability = 1e-12;
    for (const NestedPair& pair : pairs_) {
        if ((known[pair.parent] == no_class) == (known[pair.child] == no_class)) continue;
        const std::size_t given = known[pair.parent] != no_class ? pair.parent : pair.child;
        const std::size_t open = given == pair.parent ? pair.child : pair.parent;
        const std::span<double> own =
            probabilities.subspan(offsets_[open], offsets_[open + 1] - offsets_[open]);
        std::vector<double> left(own.size());
        for (std::size_t b = 0; b < own.size(); ++b)
            left[b] = pair.allows(given, known[given], b) ? own[b] + least_probability : 0;
        const double sum = std::accumulate(left.begin(), left.end(), 0.0);
        for (std::size_t b = 0; sum > 0 && b < own.size(); ++b) own[b] = left[b] / sum;
    }
}

void Nesting::mend(std::span<const double> probabilities, std::span<const double> weights,
                   std::span<const ClassId> known, std::span<ClassId> classes) const {
    const auto is_known = [&](std::size_t j) { return !known.empty() && known[j] != no_class; };
    const auto is_open = [&](const NestedPair& pair) {
        return !is_known(pair.parent) || !is_known(pair.child);
    };
    std::set<std::size_t> broken;
    for (const NestedPair& pair : pairs_) {
        if (is_open(pair) && pair.exists(classes[pair.parent], classes[pair.child]) == 0)
            broken.insert(families_[pair.parent]);
    }
    for (const std::size_t family : broken) {
        std::vector<const NestedPair*> pairs;
        for (const NestedPair& pair : pairs_) {
            if (families_[pair.parent] == family && is_open(pair)) pairs.push_back(&pair);
        }
        std::vector<std::size_t> targets = all_rows(classes.size());
        std::erase_if(targets, [&](std::size_t j) { return families_[j] != family; });
        CombinationSearch::Candidates candidates(classes.size());
        for (const std::size_t j : targets) {
            const auto own = [&](std::span<const double> all) {
                return all.empty() ? all : all.subspan(offsets_[j], offsets_[j + 1] - offsets_[j]);
            };
            candidates[j] = is_known(j) ? std::vector<ClassWorth>{{0, known[j]}}
                                        : by_worth(own(probabilities), own(weights));
        }
        std::ranges::stable_sort(targets, {}, [&](std::size_t j) { return candidates[j].size(); });
        CombinationSearch(std::move(pairs), std::move(targets)).choose(candidates, classes);
    }
}

}  // namespace mdcbench
