#include "core/numeric/search/leaf_search.hpp"

#include <bit>
#include <numeric>

namespace mdcbench {

LeafSearch::LeafSearch(const Search& search, const Centring& centring, const Leaf& queries)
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

std::size_t LeafSearch::visit(const Leaf& leaf, float gap) {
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

void LeafSearch::meet(LeafSearch& other) {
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

void LeafSearch::finish(NeighbourLists& lists) {
    for (std::size_t i = 0; i < candidates_.size(); ++i) candidates_[i].finish(lists.row(queries_->rows[i]));
}

void LeafSearch::compare(const std::array<std::size_t, capacity>& chosen, std::size_t count, const Leaf& leaf,
                         Closeness& closeness) {
    if (count == 0) return;
    std::array<const float*, capacity> rows;
    std::array<float, capacity> floors;
    for (std::size_t at = 0; at < count; ++at) {
        rows[at] = points_.row(chosen[at]).data();
        floors[at] = -queries_->offsets[chosen[at]] - limits_[chosen[at]] / 2;
    }
    std::array<std::uint64_t, capacity> hits;
    kernel_->close_points(rows.data(), floors.data(), count, leaf.points(), closeness.data(), hits.data());
    bool changed = false;
    for (std::size_t at = 0; at < count; ++at) {
        for (std::uint64_t left = hits[at]; left != 0; left &= left - 1) {
            const auto r = static_cast<std::size_t>(std::countr_zero(left));
            offer(chosen[at], leaf, r, double{queries_->offsets[chosen[at]]} + closeness[at * capacity + r]);
            changed = true;
        }
    }
    if (changed) widest_limit_ = *std::max_element(limits_.begin(), limits_.begin() + points_.rows());
}

inline void LeafSearch::offer(std::size_t i, const Leaf& leaf, std::size_t r, double nearness) {
    constexpr double underflow = 1e-35;  // what products too small for single precision can add up to
    const double lower = -2 * nearness - underflow;
    const double upper = lower + 2 * (error_ * (queries_->norms[i] + leaf.norms[r]) + underflow);
    candidates_[i].offer(leaf.rows[r], lower * from_centring_, upper * from_centring_);
    const double limit = candidates_[i].limit() * to_centring_ * (1 + error_) + underflow;
    limits_[i] = static_cast<float>(std::min(limit, double{std::numeric_limits<float>::max()}));
}

}  // namespace mdcbench
