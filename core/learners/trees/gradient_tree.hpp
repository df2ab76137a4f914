#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/learners/trees/target_trees.hpp"

namespace mdcbench {

/// The first and second derivatives of the loss by one score, summed over some rows.
struct ScalarSums {
    double gradient = 0;
    double second = 0;
    std::size_t count = 0;

    void operator+=(const ScalarSums& other) {
        gradient += other.gradient;
        second += other.second;
        count += other.count;
    }
    [[nodiscard]] ScalarSums operator-(const ScalarSums& other) const {
        return {gradient - other.gradient, second - other.second, count - other.count};
    }
    [[nodiscard]] double squares() const { return gradient * gradient; }
    [[nodiscard]] double curvature() const { return second; }
    [[nodiscard]] std::size_t rows() const { return count; }
};

/// The same for several scores that share a curvature, in lanes that vector instructions add at once.
struct alignas(32) VectorSums {
    static constexpr std::size_t scores = 6;
    std::array<float, scores + 2> lanes{};  ///< the gradients, the curvature and the rows

    void operator+=(VectorSums other) {
        for (std::size_t k = 0; k < lanes.size(); ++k) lanes[k] += other.lanes[k];
    }
    [[nodiscard]] VectorSums operator-(VectorSums other) const {
        for (std::size_t k = 0; k < lanes.size(); ++k) other.lanes[k] = lanes[k] - other.lanes[k];
        return other;
    }
    [[nodiscard]] float squares() const {
        const auto square = [&](std::size_t k) { return lanes[k] * lanes[k]; };
        return (square(0) + square(1)) + (square(2) + square(3)) + (square(4) + square(5));
    }
    [[nodiscard]] float curvature() const { return lanes[scores]; }
    [[nodiscard]] float rows() const { return lanes[scores + 1]; }
};

struct GradientTreeOptions {
    std::size_t leaves = 2;
    std::size_t min_leaf = 1;
};

/// The rising rows that reach a node.
struct NodeRows {
    std::span<RowId> learners;    ///< those that the tree learns from
    std::span<RowId> passengers;  ///< others, which only need to find their leaves
};

/// Grows the trees of gradient boosting. With G and H the sums of the derivatives in a leaf, it gains
/// |G|^2 / (H + 1) (Chen and Guestrin, 2016). The leaf whose best split gains most is split next, and the
/// larger child's histogram is its parent's less its sibling's (Ke et al., 2017). A histogram costs a pass
/// over its rows for each dense feature, and their non-zeros in the others.
class GradientTrees {
public:
    static constexpr double ridge = 1;
    template <typename Sums>
    using LeafMaker = std::function<std::vector<LeafValue>(const NodeRows&, const Sums&)>;

    /// `x` must outlive this object.
    GradientTrees(const BinnedFeatures& x, const GradientTreeOptions& options);

    /// How many features could be split.
    [[nodiscard]] std::size_t features() const { return features_.size(); }

    /// A tree that splits on the `chosen` ones among those, which rise. It reorders `rows`. of_row: the Sums
    /// of each row of x, which are ScalarSums or VectorSums.
    template <typename Sums>
    [[nodiscard]] GrownTree grow(std::span<const Sums> of_row, const NodeRows& rows,
                                 std::span<const std::size_t> chosen, const LeafMaker<Sums>& leaf) const;

private:
    struct Feature {
        std::uint32_t number;
        std::size_t first_cell;  // in a histogram
    };
    template <typename Sums>
    class Growth;

    const BinnedFeatures& x_;
    GradientTreeOptions options_;
    std::vector<Feature> features_;
    std::size_t cells_ = 0;
    // Of the listed features, row i is in the cells from row_cells_[row_starts_[i]] on, or else in the bin of
    // 0.
    std::vector<std::size_t> row_starts_;
    std::vector<std::uint32_t> row_cells_;
};

}  // namespace mdcbench
