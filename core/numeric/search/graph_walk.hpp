#pragma once

// With its own vector code, hnswlib reads past the end of a full list of links.
#define NO_MANUAL_VECTORIZATION
#include <hnswlib/hnswlib.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/numeric/aligned.hpp"

// hnswlib keeps the graph and chooses its links. Its own walk waits for memory at each point of a large
// graph. This one takes the same steps, but asks for all of a point's neighbours before it reads the first.

namespace mdcbench {

using Graph = hnswlib::HierarchicalNSW<float>;

/// Between two points of `width` floats, a multiple of 8. It is the same on any CPU.
inline float point_distance(const void* a, const void* b, const void* width) {
    using Four = float __attribute__((vector_size(16)));
    const auto squares = [&](std::size_t j) {
        Four one;
        Four other;
        std::memcpy(&one, static_cast<const float*>(a) + j, sizeof one);
        std::memcpy(&other, static_cast<const float*>(b) + j, sizeof other);
        return (one - other) * (one - other);
    };
    std::array<Four, 2> sums{};
    for (std::size_t j = 0; j < *static_cast<const std::size_t*>(width); j += 8) {
        sums[0] += squares(j);
        sums[1] += squares(j + 4);
    }
    const Four sum = sums[0] + sums[1];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

inline std::span<const std::uint32_t> links_of(const Graph& graph, std::uint32_t at, int level) {
    std::uint32_t* list = graph.get_linklist_at_level(at, level);
    return {list + 1, graph.getListCount(list)};
}

/// One thread's work space for walks in a graph of that distance.
class GraphWalker {
public:
    using Reached = std::pair<float, std::uint32_t>;
    using FarthestFirst = std::priority_queue<Reached, std::vector<Reached>, Graph::CompareByFirst>;

    explicit GraphWalker(const Graph& graph) : graph_(graph), seen_(graph.max_elements_ / 64 + 1) {}

    /// Where a walk on `level` starts: greedy steps lead there through the levels above.
    [[nodiscard]] std::uint32_t start(const float* query, int level) const {
        std::uint32_t at = graph_.enterpoint_node_;
        for (int above = graph_.maxlevel_; above > level;) {
            const std::uint32_t before = at;
            float least = distance(query, at);
            for (const std::uint32_t next : links_of(graph_, before, above)) {
                const float length = distance(query, next);
                if (length < least) std::tie(least, at) = Reached{length, next};
            }
            if (at == before) --above;
        }
        return at;
    }

    /// The `breadth` nearest points that a best-first search from `start` reaches.
    [[nodiscard]] FarthestFirst walk(const float* query, std::uint32_t start, int level,
                                     std::size_t breadth) {
        FarthestFirst nearest;
        FarthestFirst open;  // by the negated distance
        for (std::span<const std::uint32_t> links(&start, 1);;) {
            for (const auto& [length, at] : measure_unseen(query, links)) {
                if (nearest.size() == breadth && length >= nearest.top().first) continue;
                prefetch(std::span<const std::uint32_t>(graph_.get_linklist0(at), 1 + graph_.maxM0_));
                open.emplace(-length, at);
                nearest.emplace(length, at);
                if (nearest.size() > breadth) nearest.pop();
            }
            if (open.empty() || -open.top().first > nearest.top().first) break;
            links = links_of(graph_, open.top().second, level);
            open.pop();
        }
        for (const Reached& point : reached_) seen_[point.second / 64] = 0;
        reached_.clear();
        return nearest;
    }

private:
    [[nodiscard]] float distance(const float* query, std::uint32_t at) const {
        return point_distance(query, graph_.getDataByInternalId(at), graph_.dist_func_param_);
    }

    std::span<const Reached> measure_unseen(const float* query, std::span<const std::uint32_t> points) {
        const std::size_t first = reached_.size();
        std::size_t count = first;
        reached_.resize(first + points.size());
        for (const std::uint32_t at : points) {
            reached_[count].second = at;
            count += ~seen_[at / 64] >> (at % 64) & 1U;
            seen_[at / 64] |= std::uint64_t{1} << (at % 64);
        }
        reached_.resize(count);
        const std::span<Reached> fresh = std::span(reached_).subspan(first);
        for (const Reached& point : fresh)
            prefetch(std::span<const char>(graph_.getDataByInternalId(point.second), graph_.data_size_));
        for (Reached& point : fresh) point.first = distance(query, point.second);
        return fresh;
    }

    const Graph& graph_;
    std::vector<std::uint64_t> seen_;  // a bit for each of reached_
    std::vector<Reached> reached_;
};

}  // namespace mdcbench
