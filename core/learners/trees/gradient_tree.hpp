#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/learners/trees/target_trees.hpp"
#include "core/numeric/kernels/kernels.hpp"

namespace mdcbench {

/// The first derivatives of the loss by some scores and a curvature that they share, summed over some rows,
/// in lanes that one vector instruction adds.
template <typename T>
struct GradientSums {
    using Real = T;
    static constexpr std::size_t scores = sizeof(T) == sizeof(float) ? 6 : 1;
    std::array<T, BinnedRows<T>::cell_lanes> lanes{};  ///< the gradients, the curvature and the rows

    void operator+=(GradientSums other) {
        for (std::size_t k = 0; k < lanes.size(); ++k) lanes[k] += other.lanes[k];
    }
    void operator*=(T factor) {
        for (T& lane : lanes) lane *= factor;
    }
    [[nodiscard]] GradientSums operator-(GradientSums other) const {
        for (std::size_t k = 0; k < lanes.size(); ++k) other.lanes[k] = lanes[k] - other.lanes[k];
        return other;
    }
    [[nodiscard]] T squares() const {
        const auto square = [&](std::size_t k) { return lanes[k] * lanes[k]; };
        if constexpr (scores == 1) {
            return square(0);
        } else {
            return (square(0) + square(1)) + (square(2) + square(3)) + (square(4) + square(5));
        }
    }
    [[nodiscard]] T curvature() const { return lanes[scores]; }
    [[nodiscard]] T rows() const { return lanes[scores + 1]; }
};
using ScalarSums = GradientSums<double>;
using VectorSums = GradientSums<float>;

struct GradientTreeOptions {
    std::size_t leaves = 2;
    std::size_t min_leaf = 1;
};

/// The sorted rows that reach a node.
struct NodeRows {
    std::span<RowId> training;  ///< those that the tree learns from
    std::span<RowId> others;    ///< rows that only need to find their leaves
};

/// Grows the trees of gradient boosting. With G and H the sums of the derivatives in a leaf, it gains
/// |G|^2 / (H + 1) (Chen and Guestrin, 2016). The leaf whose best split gains most is split next, and the
/// larger child's histogram is its parent's less its sibling's (Ke et al., 2017). A histogram costs a pass
/// over its rows for each dense feature, and their non-zeros in the others.
class GradientTrees {
public:
    static constexpr double ridge = 1;
    static constexpr std::size_t most_bins = 256;
    /// Writes the Sums of each listed row.
    template <typename Sums>
    using Derivatives = std::function<void(std::span<const RowId>, std::span<Sums>)>;
    template <typename Sums>
    using LeafMaker = std::function<std::vector<LeafValue>(const NodeRows&, const Sums&)>;

    /// `x` must outlive this object, and no feature may have more than `most_bins`. If the rows have
    /// `weights`, each row's Sums must be multiplied by its weight.
    GradientTrees(const BinnedFeatures& x, const GradientTreeOptions& options,
                  std::span<const double> weights = {});

    /// How many features could be split.
    [[nodiscard]] std::size_t features() const { return features_.size(); }

    /// A tree that splits on the `chosen` ones among those, which are sorted. It reorders `rows`.
    template <typename Sums>
    [[nodiscard]] GrownTree grow(const Derivatives<Sums>& derivatives, const NodeRows& rows,
                                 std::span<const std::size_t> chosen, const LeafMaker<Sums>& leaf) const;

private:
    struct Feature {
        std::uint32_t number;
        std::size_t first_cell;  // in a histogram; each tree places those that are not listed anew
        std::size_t column;      // in dense_bins_, unless it is listed
    };
    template <typename Sums>
    class Growth;

    const BinnedFeatures& x_;
    GradientTreeOptions options_;
    std::vector<Feature> features_;
    std::size_t listed_cells_ = 0;     // which come first in a histogram
    Matrix<std::uint8_t> dense_bins_;  // by rows, so that a node with few of them reads little
    RowCells listed_;
};

}  // namespace mdcbench
