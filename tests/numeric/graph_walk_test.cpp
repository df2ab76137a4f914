#if __has_include(<hnswlib/hnswlib.h>)

#include "core/numeric/search/graph_walk.hpp"

#include <gtest/gtest.h>

#include "core/numeric/random.hpp"

namespace mdcbench::testing {
namespace {

class EightColumns final : public hnswlib::SpaceInterface<float> {
public:
    std::size_t get_data_size() override { return width_ * sizeof(float); }
    hnswlib::DISTFUNC<float> get_dist_func() override { return point_distance; }
    void* get_dist_func_param() override { return &width_; }

private:
    std::size_t width_ = 8;
};

std::vector<GraphWalker::Reached> in_order(GraphWalker::FarthestFirst points) {
    std::vector<GraphWalker::Reached> all;
    for (; !points.empty(); points.pop()) all.push_back(points.top());
    std::ranges::sort(all);
    return all;
}

TEST(GraphWalker, ReachesWhatHnswlibDoesEvenAmongTies) {
    constexpr std::size_t points = 500;
    constexpr std::size_t breadth = 6;  // so narrow that one other step would show
    for (const std::size_t values : {3U, 1000U}) {
        Random random(values);
        const auto draw = [&] {
            std::array<float, 8> point{};
            for (float& value : point) value = static_cast<float>(random.below(values));
            return point;
        };
        EightColumns space;
        Graph graph(&space, points, 3, breadth);
        graph.setEf(breadth);
        for (std::size_t at = 0; at < points; ++at) graph.addPoint(draw().data(), at);
        GraphWalker walker(graph);
        for (int trial = 0; trial < 100; ++trial) {
            const std::array query = draw();
            const auto theirs = graph.searchKnnCloserFirst(query.data(), breadth);
            EXPECT_EQ(in_order(walker.walk(query.data(), walker.start(query.data(), 0), 0, breadth)),
                      std::vector<GraphWalker::Reached>(theirs.begin(), theirs.end()));
            EXPECT_EQ(in_order(walker.walk(query.data(), graph.enterpoint_node_, 1, breadth)),
                      in_order(graph.searchBaseLayer(graph.enterpoint_node_, query.data(), 1)));
        }
    }
}

}  // namespace
}  // namespace mdcbench::testing

#endif
