#pragma once

#include <array>
#include <limits>

#include "core/numeric/neighbours.hpp"
#include "core/numeric/search/candidates.hpp"
#include "core/numeric/search/leaves.hpp"

namespace mdcbench {

/// The search for one leaf of queries. Its distances are in the centring's units.
class LeafSearch {
public:
    LeafSearch(const Search& search, const Centring& centring, const Leaf& queries);

    /// Offers a leaf's rows to the queries that may need them, and returns how many those were. gap: the
    /// squared distance between the two leaves' boxes.
    std::size_t visit(const Leaf& leaf, float gap);
    /// In a search among the rows themselves: offers each leaf's rows to the other's, from one set of
    /// products.
    void meet(LeafSearch& other);
    void finish(NeighbourLists& lists);

private:
    static constexpr std::size_t capacity = Leaf::capacity;
    using Closeness = std::array<float, capacity * capacity>;

    /// Compares the first `count` of the `chosen` queries with a leaf.
    void compare(const std::array<std::size_t, capacity>& chosen, std::size_t count, const Leaf& leaf,
                 Closeness& closeness);
    /// nearness: the two rows' product and both their offsets.
    void offer(std::size_t i, const Leaf& leaf, std::size_t r, double nearness);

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

}  // namespace mdcbench
