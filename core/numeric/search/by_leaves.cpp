#include <cmath>

#include "core/numeric/search/leaf_search.hpp"
#include "core/numeric/search/strategies.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// The boxes of all reference leaves, column by column, so that one box meets all in a vector loop.
class Boxes {
public:
    explicit Boxes(const std::vector<Leaf>& leaves)
        : low_(leaves.front().low.size(), leaves.size()), high_(low_.rows(), leaves.size()) {
        for (std::size_t at = 0; at < leaves.size(); ++at) {
            for (std::size_t j = 0; j < low_.rows(); ++j) {
                low_(j, at) = leaves[at].low[j];
                high_(j, at) = leaves[at].high[j];
            }
        }
    }

    struct Visit {
        float gap;      ///< the squared distance between the two boxes
        float between;  ///< four times that between their middles
        std::uint32_t leaf;
    };

    [[nodiscard]] std::vector<Visit> seen_from(const Leaf& from) const {
        std::vector<float> gaps(low_.cols());
        std::vector<float> between(low_.cols());
        for (std::size_t j = 0; j < low_.rows(); ++j) {
            const float low = from.low[j];
            const float high = from.high[j];
            const float* lows = low_.row(j).data();
            const float* highs = high_.row(j).data();
            for (std::size_t at = 0; at < gaps.size(); ++at) {
                const float above = lows[at] - high;
                const float below = low - highs[at];
                const float apart = above > below ? above : below;
                const float gap = (apart + std::abs(apart)) / 2;
                gaps[at] += gap * gap;
                between[at] += (above - below) * (above - below);
            }
        }
        std::vector<Visit> visits(gaps.size());
        for (std::uint32_t at = 0; at < visits.size(); ++at) visits[at] = {gaps[at], between[at], at};
        return visits;
    }

private:
    Matrix<float> low_;
    Matrix<float> high_;
};

class LeafFinder final : public Finder {
public:
    LeafFinder(const Features& reference, const Features& queries)
        : centring_(Centring::around(reference, queries)),
          leaves_(split_into_leaves(reference, centring_)),
          boxes_(leaves_) {}

    [[nodiscard]] NeighbourLists find(const Search& search) const override {
        if (search.skip_self) return skips_little(search) ? by_pairs(search) : by_visits(search, leaves_);
        if (centring_.holds(search.queries))
            return by_visits(search, split_into_leaves(search.queries, centring_));
        const LeafFinder wider(search.reference, search.queries);
        return wider.by_visits(search, split_into_leaves(search.queries, wider.centring_));
    }

private:
    /// Returns how many comparisons of a query with a leaf that took.
    std::size_t visit_all(LeafSearch& leaf_search, const Leaf& queries) const {
        // The nearest leaves go first and tighten the limits; the order of the rest matters little.
        constexpr std::ptrdiff_t sorted = 32;
        std::vector<Boxes::Visit> visits = boxes_.seen_from(queries);
        std::partial_sort(visits.begin(), visits.begin() + std::min(sorted, std::ssize(visits)), visits.end(),
                          [](const auto& a, const auto& b) { return a.between < b.between; });
        std::size_t compared = 0;
        for (const Boxes::Visit& visit : visits)
            compared += leaf_search.visit(leaves_[visit.leaf], visit.gap);
        return compared;
    }

    [[nodiscard]] NeighbourLists by_visits(const Search& search, const std::vector<Leaf>& queries) const {
        NeighbourLists lists(search.queries.rows(), search.k);
        parallel_for(queries.size(), [&](std::size_t at) {
            LeafSearch leaf_search(search, centring_, queries[at]);
            visit_all(leaf_search, queries[at]);
            leaf_search.finish(lists);
        });
        return lists;
    }

    /// Judged by three leaves. On few rows or columns, the products are not what takes the time.
    [[nodiscard]] bool skips_little(const Search& search) const {
        if (leaves_.size() < 32 || search.reference.cols() < 24) return false;
        std::size_t compared = 0;
        std::size_t queries = 0;
        for (const std::size_t sixth : {1U, 3U, 5U}) {
            const Leaf& leaf = leaves_[leaves_.size() * sixth / 6];
            LeafSearch trial(search, centring_, leaf);
            compared += visit_all(trial, leaf);
            queries += leaf.rows.size();
        }
        return 4 * compared > 3 * queries * leaves_.size();
    }

    /// The leaves form groups. Those whose numbers have one sum meet in one round, so no two threads have the
    /// same group.
    [[nodiscard]] NeighbourLists by_pairs(const Search& search) const {
        constexpr std::size_t group = 8;
        const std::size_t groups = (leaves_.size() + group - 1) / group;
        std::vector<LeafSearch> searches;
        searches.reserve(leaves_.size());
        for (const Leaf& leaf : leaves_) searches.emplace_back(search, centring_, leaf);
        const auto meet = [&](std::size_t low, std::size_t high) {
            const std::size_t end = std::min((high + 1) * group, leaves_.size());
            for (std::size_t a = low * group; a < std::min((low + 1) * group, end); ++a) {
                for (std::size_t b = std::max(a + 1, high * group); b < end; ++b)
                    searches[a].meet(searches[b]);
            }
        };
        parallel_for(leaves_.size(), [&](std::size_t at) { searches[at].visit(leaves_[at], 0); });
        parallel_for(groups, [&](std::size_t own) { meet(own, own); });
        for (std::size_t sum = 0; sum < groups; ++sum) {
            parallel_for(groups, [&](std::size_t low) {
                if (const std::size_t high = (sum + groups - low) % groups; low < high) meet(low, high);
            });
        }
        NeighbourLists lists(search.queries.rows(), search.k);
        parallel_for(searches.size(), [&](std::size_t at) { searches[at].finish(lists); });
        return lists;
    }

    Centring centring_;
    std::vector<Leaf> leaves_;
    Boxes boxes_;
};

}  // namespace

std::unique_ptr<const Finder> finder_by_leaves(const Features& reference) {
    return std::make_unique<LeafFinder>(reference, Features());
}

}  // namespace mdcbench
