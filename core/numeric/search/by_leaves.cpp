#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/numeric/neighbours.hpp"
#include "core/numeric/search/candidates.hpp"
#include "core/numeric/search/leaves.hpp"
#include "core/numeric/search/strategies.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// The search for one leaf of queries. Its distances are in the centring's units.
class LeafSearch {
public:
    LeafSearch(const Search& search, const Centring& centring, const Leaf& queries)
        : queries_(&queries),
          error_(centring.error),
          to_centring_(centring.scale * centring.scale),
          from_centring_(1 / to_centring_),
          points_(queries.rows.size(), queries.low.size()) {
        const PackedPoints packed = queries.points();
        for (std::size_t i = 0; i < points_.rows(); ++i) {
            for (std::size_t j = 0; j < points_.cols(); ++j)
                points_(i, j) = packed.coordinates[j * packed.width + i];
            candidates_.emplace_back(search, queries.rows[i]);
        }
        limits_.fill(std::numeric_limits<float>::max());
    }

    /// Offers a leaf's rows to the queries that may need them, and returns how many those were. gap: the
    /// squared distance between the two leaves' boxes.
    std::size_t visit(const Leaf& leaf, float gap) {
        // A box's distance, like a product, may be off by rounding; `slack` covers that.
        const float slack = 4 * error_ * (queries_->largest_norm + leaf.largest_norm);
        if (gap - slack > widest_limit_) return 0;
        // In many dimensions the boxes rule nothing out; then they are only tried now and again.
        constexpr std::size_t patience = 16;
        std::array<float, capacity> distances{};
        if (fruitless_ < patience || fruitless_ % patience == 0)
            kernel_->box_distances(queries_->points(), leaf.low.data(), leaf.high.data(), distances.data());

        std::array<std::size_t, capacity> chosen;
        std::size_t count = 0;
        for (std::size_t i = 0; i < points_.rows(); ++i) {
            chosen[count] = i;
            count += distances[i] - slack <= limits_[i] ? 1U : 0U;
        }
        fruitless_ = count == points_.rows() ? fruitless_ + 1 : 0;
        alignas(64) Closeness closeness;
        compare(chosen, count, leaf, closeness);
        return count;
    }

    /// In a search among the rows themselves: offers each leaf's rows to the other's, from one set of
    /// products.
    void meet(LeafSearch& other) {
        std::array<std::size_t, capacity> all;
        std::iota(all.begin(), all.end(), std::size_t{0});
        alignas(64) Closeness closeness;
        compare(all, points_.rows(), *other.queries_, closeness);

        const std::size_t others = other.points_.rows();
        std::array<float, capacity> best;  // for each of the others, over our rows
        best.fill(-std::numeric_limits<float>::infinity());
        const auto nearness = [&](std::size_t i, std::size_t r) {
            return closeness[i * capacity + r] + queries_->offsets[i];
        };
        for (std::size_t i = 0; i < points_.rows(); ++i) {
            for (std::size_t r = 0; r < others; ++r) best[r] = std::max(nearness(i, r), best[r]);
        }
        for (std::size_t r = 0; r < others; ++r) {
            if (best[r] < -other.limits_[r] / 2) continue;
            for (std::size_t i = 0; i < points_.rows(); ++i) {
                if (nearness(i, r) >= -other.limits_[r] / 2)
                    other.offer(r, *queries_, i, double{queries_->offsets[i]} + closeness[i * capacity + r]);
            }
        }
    }

    void finish(NeighbourLists& lists) {
        for (std::size_t i = 0; i < candidates_.size(); ++i)
            candidates_[i].finish(lists.row(queries_->rows[i]));
    }

private:
    static constexpr std::size_t capacity = Leaf::capacity;
    using Closeness = std::array<float, capacity * capacity>;

    /// Compares the first `count` of the `chosen` queries with a leaf.
    void compare(const std::array<std::size_t, capacity>& chosen, std::size_t count, const Leaf& leaf,
                 Closeness& closeness) {
        if (count == 0) return;
        std::array<const float*, capacity> rows;
        std::array<float, capacity> floors;
        for (std::size_t at = 0; at < count; ++at) {
            rows[at] = points_.row(chosen[at]).data();
            floors[at] = -queries_->offsets[chosen[at]] - limits_[chosen[at]] / 2;
        }
        std::array<std::uint64_t, capacity> hits;
        kernel_->close_points(rows.data(), floors.data(), count, leaf.points(), closeness.data(),
                              hits.data());
        bool changed = false;
        for (std::size_t at = 0; at < count; ++at) {
            for (std::uint64_t left = hits[at]; left != 0; left &= left - 1) {
                const auto r = static_cast<std::size_t>(std::countr_zero(left));
                offer(chosen[at], leaf, r,
                      double{queries_->offsets[chosen[at]]} + closeness[at * capacity + r]);
                changed = true;
            }
        }
        if (changed) widest_limit_ = *std::max_element(limits_.begin(), limits_.begin() + points_.rows());
    }

    /// nearness: the two rows' product and both their offsets.
    void offer(std::size_t i, const Leaf& leaf, std::size_t r, double nearness) {
        constexpr double underflow = 1e-35;  // what products too small for single precision can add up to
        const double lower = -2 * nearness - underflow;
        const double upper = lower + 2 * (error_ * (queries_->norms[i] + leaf.norms[r]) + underflow);
        candidates_[i].offer(leaf.rows[r], lower * from_centring_, upper * from_centring_);
        const double limit = candidates_[i].limit() * to_centring_ * (1 + error_) + underflow;
        limits_[i] = static_cast<float>(std::min(limit, double{std::numeric_limits<float>::max()}));
    }

    const Kernels* kernel_ = &kernels();
    const Leaf* queries_;
    float error_;
    double to_centring_;
    double from_centring_;
    Matrix<float> points_;
    std::vector<Candidates> candidates_;
    std::array<float, capacity> limits_{};
    float widest_limit_ = std::numeric_limits<float>::max();  // or more
    std::size_t fruitless_ = 0;                               // leaves in a row whose box ruled out no query
};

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
        auto searches =
            mapped(leaves_, [&](const Leaf& leaf) { return LeafSearch(search, centring_, leaf); });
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
