#include <array>
#include <bit>
#include <cmath>

#include "core/numeric/search/leaves.hpp"
#include "core/numeric/search/strategies.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t capacity = Leaf::capacity;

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

/// The search for one leaf of queries. Its distances are in the centring's units.
class LeafSearch {
public:
    LeafSearch(const Search& search, const Centring& centring, const Leaf& queries)
        : queries_(queries),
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

    void visit(const Leaf& leaf, float gap) {
        // A box's distance, like a product, may be off by rounding; `slack` covers that.
        const float slack = 4 * error_ * (queries_.largest_norm + leaf.largest_norm);
        if (gap - slack > widest_limit_) return;
        // In many dimensions the boxes rule nothing out; then they are only tried now and again.
        constexpr std::size_t patience = 16;
        std::array<float, capacity> distances{};
        if (fruitless_ < patience || fruitless_ % patience == 0) {
            kernel_.box_distances(queries_.points(), leaf.low.data(), leaf.high.data(), distances.data());
        }

        std::array<std::size_t, capacity> chosen;
        std::array<const float*, capacity> rows;
        std::array<float, capacity> floors;
        std::size_t count = 0;
        for (std::size_t i = 0; i < points_.rows(); ++i) {
            chosen[count] = i;
            rows[count] = points_.row(i).data();
            floors[count] = -queries_.offsets[i] - limits_[i] / 2;
            count += distances[i] - slack <= limits_[i] ? 1U : 0U;
        }
        fruitless_ = count == points_.rows() ? fruitless_ + 1 : 0;
        std::array<std::uint64_t, capacity> hits;
        kernel_.close_points(rows.data(), floors.data(), count, leaf.points(), closeness_.data(),
                             hits.data());
        bool changed = false;
        for (std::size_t at = 0; at < count; ++at) {
            if (hits[at] == 0) continue;
            offer(chosen[at], leaf, hits[at], &closeness_[at * capacity]);
            changed = true;
        }
        if (changed) widest_limit_ = *std::max_element(limits_.begin(), limits_.begin() + points_.rows());
    }

    void finish(NeighbourLists& lists) {
        for (std::size_t i = 0; i < candidates_.size(); ++i)
            candidates_[i].finish(lists.row(queries_.rows[i]));
    }

private:
    void offer(std::size_t i, const Leaf& leaf, std::uint64_t hits, const float* closeness) {
        constexpr double underflow = 1e-35;  // what products too small for single precision can add up to
        for (; hits != 0; hits &= hits - 1) {
            const auto r = static_cast<std::size_t>(std::countr_zero(hits));
            const double lower = -2 * (double{queries_.offsets[i]} + closeness[r]) - underflow;
            const double upper = lower + 2 * (error_ * (queries_.norms[i] + leaf.norms[r]) + underflow);
            candidates_[i].offer(leaf.rows[r], lower * from_centring_, upper * from_centring_);
        }
        const double limit = candidates_[i].limit() * to_centring_ * (1 + error_) + underflow;
        limits_[i] = static_cast<float>(std::min(limit, double{std::numeric_limits<float>::max()}));
    }

    const Kernels& kernel_ = kernels();
    const Leaf& queries_;
    float error_;
    double to_centring_;
    double from_centring_;
    Matrix<float> points_;
    std::vector<Candidates> candidates_;
    std::array<float, capacity> limits_{};
    float widest_limit_ = std::numeric_limits<float>::max();
    std::size_t fruitless_ = 0;  // leaves in a row whose box ruled out no query
    alignas(64) std::array<float, capacity * capacity> closeness_{};
};

}  // namespace

NeighbourLists search_by_leaves(const Search& search) {
    const Centring centring = Centring::around(search.reference, search.queries);
    const std::vector<Leaf> reference = split_into_leaves(search.reference, centring);
    const std::vector<Leaf> others =
        search.skip_self ? std::vector<Leaf>{} : split_into_leaves(search.queries, centring);
    const std::vector<Leaf>& queries = search.skip_self ? reference : others;
    const Boxes boxes(reference);

    NeighbourLists lists(search.queries.rows(), search.k);
    parallel_for(queries.size(), [&](std::size_t at) {
        // The nearest leaves go first and tighten the limits; the order of the rest matters little.
        constexpr std::ptrdiff_t sorted = 32;
        std::vector<Boxes::Visit> visits = boxes.seen_from(queries[at]);
        std::partial_sort(visits.begin(), visits.begin() + std::min(sorted, std::ssize(visits)), visits.end(),
                          [](const auto& a, const auto& b) { return a.between < b.between; });
        LeafSearch leaf_search(search, centring, queries[at]);
        for (const Boxes::Visit& visit : visits) leaf_search.visit(reference[visit.leaf], visit.gap);
        leaf_search.finish(lists);
    });
    return lists;
}

}  // namespace mdcbench
