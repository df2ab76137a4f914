#include "core/numeric/search/strategies.hpp"
#include "mdcbench/error.hpp"

#if __has_include(<hnswlib/hnswlib.h>)

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/numeric/search/copies.hpp"
#include "core/numeric/search/graph_walk.hpp"
#include "core/numeric/search/leaves.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/huge_pages.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

// hnswlib's M, ef_construction and ef. A stored graph holds lists of the first one's length.
constexpr std::size_t links_per_point = 16;
constexpr std::size_t building_breadth = 128;
constexpr std::size_t least_breadth = 80;

/// Rows as points in single precision.
class Space final : public hnswlib::SpaceInterface<float> {
public:
    explicit Space(const Features& reference)
        : centring_(Centring::around(reference, Features())), width_((reference.cols() / 8 + 1) * 8) {}

    [[nodiscard]] std::vector<float> point(const Features& x, std::size_t i) const {
        constexpr double largest = 1e15;  // squares and their sums stay finite
        std::vector<float> point(width_);
        const auto place = [&](std::size_t j, double value) {
            point[j] = static_cast<float>(
                std::clamp((value - centring_.centre[j]) * centring_.scale, -largest, largest));
        };
        for (std::size_t j = 0; j < x.cols(); ++j) place(j, 0);
        x.for_each_nonzero(i, place);
        return point;
    }

    std::size_t get_data_size() override { return width_ * sizeof(float); }
    hnswlib::DISTFUNC<float> get_dist_func() override { return point_distance; }
    void* get_dist_func_param() override { return &width_; }

private:
    Centring centring_;
    std::size_t width_;  // padded with zeros
};

std::vector<std::vector<std::uint32_t>> copies_of_distinct_rows(const Features& x) {
    const FirstCopies first(x, 0);
    std::vector<std::vector<std::uint32_t>> copies(first.rows.size());
    for (std::uint32_t i = 0; i < x.rows(); ++i) copies[first.places[i]].push_back(i);
    return copies;
}

class HnswFinder final : public GraphFinder {
public:
    explicit HnswFinder(const Features& reference)
        : copies_(copies_of_distinct_rows(reference)),
          space_(reference),
          graph_(&space_, copies_.size(), links_per_point, building_breadth) {
        prefer_huge_pages(graph_.data_level0_memory_, copies_.size() * graph_.size_data_per_element_);
    }

    void connect(const Features& reference) {
        GraphWalker walker(graph_);
        for (std::uint32_t at = 0; at < copies_.size(); ++at) {
            stop_point();
            const std::vector<float> point = space_.point(reference, copies_[at].front());
            const int top = graph_.getRandomLevel(graph_.mult_);
            const int top_of_others = graph_.maxlevel_;
            std::uint32_t start = walker.start(point.data(), top);
            add_without_links(point, at, top);
            for (int level = std::min(top, top_of_others); level >= 0; --level) {
                GraphWalker::FarthestFirst nearest =
                    walker.walk(point.data(), start, level, building_breadth);
                start = graph_.mutuallyConnectNewElement(point.data(), at, nearest, level, false);
            }
        }
    }

    /// For each point: its top level, and then for each level the number of its links and those.
    void save(ArchiveWriter& archive) const override {
        std::vector<std::uint32_t> numbers;
        for (std::uint32_t at = 0; at < copies_.size(); ++at) {
            numbers.push_back(static_cast<std::uint32_t>(graph_.element_levels_[at]));
            for (int level = 0; level <= graph_.element_levels_[at]; ++level) {
                const std::span<const std::uint32_t> own = links_of(graph_, at, level);
                numbers.push_back(static_cast<std::uint32_t>(own.size()));
                numbers.insert(numbers.end(), own.begin(), own.end());
            }
        }
        archive.write_vector(numbers);
    }

    /// hnswlib's own loader reads only files, and trusts them.
    void restore(const Features& reference, std::span<const std::uint32_t> numbers) {
        constexpr std::size_t most_levels = 32;
        const auto take = [&](std::size_t most) {
            ArchiveReader::require(!numbers.empty() && numbers.front() <= most, "the graph of neighbours");
            return std::exchange(numbers, numbers.subspan(1)).front();
        };
        for (std::uint32_t at = 0; at < copies_.size(); ++at) {
            const auto top = static_cast<int>(take(most_levels));
            add_without_links(space_.point(reference, copies_[at].front()), at, top);
            for (int level = 0; level <= top; ++level) {
                const std::uint32_t count = take(level == 0 ? graph_.maxM0_ : graph_.maxM_);
                std::uint32_t* list = graph_.get_linklist_at_level(at, level);
                graph_.setListCount(list, static_cast<std::uint16_t>(count));
                std::generate_n(list + 1, count, [&] { return take(copies_.size() - 1); });
            }
        }
        bool sound = numbers.empty();
        for (std::uint32_t at = 0; at < copies_.size(); ++at) {
            for (int level = 1; level <= graph_.element_levels_[at]; ++level) {
                for (const std::uint32_t to : links_of(graph_, at, level))
                    sound &= graph_.element_levels_[to] >= level;
            }
        }
        ArchiveReader::require(sound, "the graph of neighbours");
    }

    [[nodiscard]] NeighbourLists find(const Search& search) const override {
        NeighbourLists lists(search.queries.rows(), search.k);
        const std::size_t walks = search.skip_self ? copies_.size() : lists.rows();
        parallel_chunks(walks, 64, [&](std::size_t first, std::size_t last) {
            GraphWalker walker(graph_);
            for (auto at = static_cast<std::uint32_t>(first); at < last; ++at) {
                const std::span<const std::uint32_t> queries =
                    search.skip_self ? std::span(copies_[at]) : std::span<const std::uint32_t>(&at, 1);
                const std::vector<std::uint32_t> near = rows_near(search, queries.front(), walker);
                for (const std::uint32_t i : queries) {
                    Candidates candidates(search, i);
                    for (const std::uint32_t row : near)
                        candidates.offer(row, 0, std::numeric_limits<double>::infinity());
                    candidates.finish(lists.row(i));
                }
            }
        });
        return lists;
    }

private:
    void add_without_links(std::span<const float> point, std::uint32_t at, int top) {
        if (top > 0) {
            // The graph frees it.
            graph_.linkLists_[at] = static_cast<char*>(
                std::calloc(static_cast<std::size_t>(top), graph_.size_links_per_element_));
            if (graph_.linkLists_[at] == nullptr) throw std::bad_alloc();
        }
        std::memset(graph_.get_linklist0(at), 0, graph_.size_links_level0_);
        graph_.element_levels_[at] = top;
        graph_.cur_element_count = at + 1;
        std::memcpy(graph_.getDataByInternalId(at), point.data(), point.size_bytes());
        if (top <= graph_.maxlevel_) return;
        graph_.maxlevel_ = top;
        graph_.enterpoint_node_ = at;
    }

    /// Enough rows for query i and all that may tie with the last; every row, if the walk reaches too few.
    [[nodiscard]] std::vector<std::uint32_t> rows_near(const Search& search, std::size_t i,
                                                       GraphWalker& walker) const {
        constexpr float rounding = 1.0001F;
        const std::size_t wanted = search.k + (search.skip_self ? 1 : 0);
        const std::vector<float> query = space_.point(search.queries, i);
        GraphWalker::FarthestFirst nearest = walker.walk(query.data(), walker.start(query.data(), 0), 0,
                                                         std::max(least_breadth, 3 * search.k));
        std::vector<GraphWalker::Reached> nearest_first(nearest.size());
        for (; !nearest.empty(); nearest.pop()) nearest_first[nearest.size() - 1] = nearest.top();
        std::vector<std::uint32_t> rows;
        float reach = 0;
        for (const auto& [distance, at] : nearest_first) {
            if (rows.size() < wanted) reach = distance * rounding;
            if (distance > reach) break;
            std::copy_n(copies_[at].begin(), std::min(copies_[at].size(), wanted), std::back_inserter(rows));
        }
        if (rows.size() < wanted) return all_row_ids(search.reference.rows());
        return rows;
    }

    std::vector<std::vector<std::uint32_t>> copies_;  // the sorted rows of each point
    Space space_;
    Graph graph_;
};

}  // namespace

std::unique_ptr<const GraphFinder> GraphFinder::build(const Features& reference) {
    auto finder = std::make_unique<HnswFinder>(reference);
    finder->connect(reference);
    return finder;
}

std::unique_ptr<const GraphFinder> GraphFinder::load(ArchiveReader& archive, const Features& reference) {
    auto finder = std::make_unique<HnswFinder>(reference);
    finder->restore(reference, archive.read_vector<std::uint32_t>());
    return finder;
}

}  // namespace mdcbench

#else

namespace mdcbench {

std::unique_ptr<const GraphFinder> GraphFinder::build(const Features& /*reference*/) {
    throw InputError({.key = "approximate",
                      .cause = "this mdcbench was built without hnswlib",
                      .cure = "put its headers on the include path, and build again from scratch"});
}

std::unique_ptr<const GraphFinder> GraphFinder::load(ArchiveReader& /*archive*/, const Features& reference) {
    return build(reference);
}

}  // namespace mdcbench

#endif
