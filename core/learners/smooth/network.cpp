#include "core/learners/smooth/network.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/numeric/softmax.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t last_layer = NetworkLayout::layers - 1;

Rows<const float> read_only(Rows<float> rows) {
    return {rows.data, rows.stride};
}

/// `value` or 0, by a mask, which the compiler vectorises where it would otherwise branch.
float only_if(bool kept, float value) {
    return std::bit_cast<float>(std::bit_cast<std::int32_t>(value) & -static_cast<std::int32_t>(kept));
}

}  // namespace

NetworkLayout::NetworkLayout(std::size_t features, std::size_t width, std::size_t outputs)
    : sizes_{features, width, width, outputs} {
    for (std::size_t layer = 0; layer < layers; ++layer)
        firsts_[layer + 1] = firsts_[layer] + (inputs(layer) + 1) * stride(layer);
}

void NetworkPass::gather(const Features& x) {
    inputs_.clear();
    places_.clear();
    starts_.assign(x.sparse() != nullptr ? 1 : 0, 0);
    for (const std::size_t i : rows_) {
        if (x.dense() != nullptr) {
            inputs_.insert(inputs_.end(), x.dense()->row(i).begin(), x.dense()->row(i).end());
            continue;
        }
        x.for_each_nonzero(i, [&](std::size_t j, double value) {
            places_.push_back(static_cast<std::uint32_t>(j));
            inputs_.push_back(static_cast<float>(value));
        });
        starts_.push_back(inputs_.size());
    }
}

void NetworkPass::rectify(std::size_t layer, Random* random, float dropout) {
    AlignedVector<float>& own = values_[layer];
    const auto least = static_cast<std::uint8_t>(dropout * 256);
    boost_ = 256 / static_cast<float>(256 - least);
    std::ranges::transform(own, own.begin(),
                           [boost = boost_](float value) { return only_if(value > 0, value * boost); });
    if (random == nullptr) return;
    draws_.resize(own.size());
    for (std::size_t at = 0; at < draws_.size(); at += sizeof(std::uint64_t)) {
        const std::uint64_t bits = random->next();
        std::memcpy(&draws_[at], &bits, sizeof bits);
    }
    std::ranges::transform(own, draws_, own.begin(),
                           [least](float value, std::uint8_t draw) { return only_if(draw >= least, value); });
}

void NetworkPass::forward(std::span<const float> weights, const Features& x,
                          std::span<const std::size_t> rows, Random* random, float dropout) {
    const ProductKernels<float>& product = product_kernels<float>();
    rows_ = rows;
    gather(x);
    for (std::size_t layer = 0; layer <= last_layer; ++layer) {
        const std::size_t stride = layout_.stride(layer);
        const std::size_t depth = layout_.inputs(layer);
        values_[layer].resize(rows.size() * stride);
        for (std::size_t i = 0; i < rows.size(); ++i)
            std::copy_n(&weights[layout_.biases(layer)], stride, &values_[layer][i * stride]);
        const Rows<const float> own{&weights[layout_.first(layer)], stride};
        if (layer > 0) {
            product.dense(values(layer), {values_[layer - 1].data(), layout_.stride(layer - 1), 1}, own,
                          rows.size(), depth, stride);
        } else if (starts_.empty()) {
            product.dense(values(0), {inputs_.data(), depth, 1}, own, rows.size(), depth, stride);
        } else {
            product.sparse(values(0), sparse_inputs(), own, stride);
        }
        if (layer < last_layer) rectify(layer, random, dropout);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < columns_.dimensions(); ++j)
            softmax(probabilities(i).subspan(columns_.first(j), columns_.count(j)));
    }
}

void NetworkPass::pass_down(std::size_t layer, std::span<const float> weights) {
    const std::size_t below = layout_.stride(layer - 1);
    transposed_.assign(layout_.outputs(layer) * below, 0);
    for (std::size_t a = 0; a < layout_.inputs(layer); ++a) {
        const float* const row = &weights[layout_.first(layer) + a * layout_.stride(layer)];
        for (std::size_t b = 0; b < layout_.outputs(layer); ++b) transposed_[b * below + a] = row[b] * boost_;
    }
    errors_.assign(rows_.size() * below, 0);
    product_kernels<float>().dense({errors_.data(), below}, {values_[layer].data(), layout_.stride(layer), 1},
                                   {transposed_.data(), below}, rows_.size(), layout_.outputs(layer), below);
    std::ranges::transform(values_[layer - 1], errors_, values_[layer - 1].begin(),
                           [](float value, float error) { return only_if(value > 0, error); });
}

void NetworkPass::backward(std::span<const float> weights, const Targets& y, std::span<float> gradients) {
    const ProductKernels<float>& product = product_kernels<float>();
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        // Errors this small would lead to slow subnormal numbers.
        for (float& p : probabilities(i)) p = p < 1e-12F ? 0 : p;
        for (std::size_t j = 0; j < y.dimensions(); ++j)
            probabilities(i)[columns_.column(j, y(rows_[i], j))] -= 1;
        if (y.weights().empty()) continue;
        for (float& error : probabilities(i)) error *= static_cast<float>(y.weight(rows_[i]));
    }
    for (std::size_t layer = last_layer + 1; layer-- > 0;) {
        const std::size_t stride = layout_.stride(layer);
        const std::size_t depth = layout_.inputs(layer);
        const Rows<float> own{&gradients[layout_.first(layer)], stride};
        const Rows<const float> errors = read_only(values(layer));
        const float one = 1;
        product.dense({&gradients[layout_.biases(layer)], stride}, {&one, 0, 0}, errors, 1, rows_.size(),
                      stride);
        if (layer > 0) {
            product.dense(own, {values_[layer - 1].data(), 1, layout_.stride(layer - 1)}, errors, depth,
                          rows_.size(), stride);
            pass_down(layer, weights);
        } else if (starts_.empty()) {
            product.dense(own, {inputs_.data(), 1, depth}, errors, depth, rows_.size(), stride);
        } else {
            product.sparse_transposed(own, sparse_inputs(), errors, stride);
        }
    }
}

}  // namespace mdcbench
