#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/numeric/aligned.hpp"
#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/random.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {

/// Two hidden layers of rectified units that all dimensions share, and a softmax for each dimension. It knows
/// where the weights lie: layer after layer, a row for each input and then the biases, padded to whole
/// vectors.
class NetworkLayout {
public:
    static constexpr std::size_t layers = 3;

    NetworkLayout(std::size_t features, std::size_t width, std::size_t outputs);

    [[nodiscard]] std::size_t inputs(std::size_t layer) const { return sizes_[layer]; }
    [[nodiscard]] std::size_t outputs(std::size_t layer) const { return sizes_[layer + 1]; }
    [[nodiscard]] std::size_t stride(std::size_t layer) const { return (outputs(layer) + 15) / 16 * 16; }
    [[nodiscard]] std::size_t first(std::size_t layer) const { return firsts_[layer]; }
    [[nodiscard]] std::size_t biases(std::size_t layer) const { return first(layer + 1) - stride(layer); }
    [[nodiscard]] std::size_t size() const { return firsts_.back(); }

private:
    std::array<std::size_t, layers + 1> sizes_;
    std::array<std::size_t, layers + 1> firsts_{};
};

/// Takes some rows through a network, and their errors back, in single precision.
class NetworkPass {
public:
    /// `layout` and `columns` must outlive it.
    NetworkPass(const NetworkLayout& layout, const ClassColumns& columns)
        : layout_(layout), columns_(columns) {}

    /// With `random`, each hidden unit is dropped with probability `dropout`.
    void forward(std::span<const float> weights, const Features& x, std::span<const std::size_t> rows,
                 Random* random = nullptr, float dropout = 0);
    /// The L probabilities of the i-th of those rows.
    [[nodiscard]] std::span<float> probabilities(std::size_t i) {
        return {values(NetworkLayout::layers - 1).data + i * layout_.stride(NetworkLayout::layers - 1),
                columns_.size()};
    }
    /// Adds the gradient of those rows' summed log loss, each times its weight. `y` has the rows of x.
    void backward(std::span<const float> weights, const Targets& y, std::span<float> gradients);

private:
    [[nodiscard]] Rows<float> values(std::size_t layer) {
        return {values_[layer].data(), layout_.stride(layer)};
    }
    [[nodiscard]] SparseView<float> sparse_inputs() const {
        return {starts_.data(), places_.data(), inputs_.data(), rows_.size()};
    }
    void gather(const Features& x);
    void rectify(std::size_t layer, Random* random, float dropout);
    /// Replaces the values of the layer below by their errors.
    void pass_down(std::size_t layer, std::span<const float> weights);

    const NetworkLayout& layout_;
    const ClassColumns& columns_;
    std::span<const std::size_t> rows_;
    std::vector<float> inputs_;                                       // row after row
    std::vector<std::size_t> starts_;                                 // empty unless they are sparse
    std::vector<std::uint32_t> places_;                               // likewise
    std::array<AlignedVector<float>, NetworkLayout::layers> values_;  // the outputs, then their errors
    std::vector<std::uint8_t> draws_;
    float boost_ = 1;  // of the units that were not dropped
    AlignedVector<float> transposed_;
    AlignedVector<float> errors_;
};

}  // namespace mdcbench
