#include "core/numeric/logistic/design.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/numeric/logistic/layout.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t tile_rows = 64;

struct SampledRow {
    std::uint32_t row;
    float weight;
};

/// Systematic sampling: a row is taken whenever the running sum of the chances passes a whole number.
std::vector<SampledRow> sample_rows(RowCurvature curvature, std::span<const float> leverage,
                                    std::size_t sample) {
    std::vector<float> importance(leverage.size());
    std::array<double, 4> sums{};
    for (std::size_t i = 0; i < leverage.size(); ++i) {
        importance[i] = curvature[i] * leverage[i];
        sums[i % sums.size()] += importance[i];
    }
    constexpr float whole = 0x1p24F;
    const auto scale = static_cast<float>(whole * static_cast<double>(sample) /
                                          std::accumulate(sums.begin(), sums.end(), 0.0));
    std::vector<SampledRow> rows(std::min(leverage.size(), sample + 1) + 2);
    std::size_t taken = 0;
    std::uint32_t running = 1U << 23U;
    for (std::uint32_t i = 0; i < leverage.size() && taken + 1 < rows.size(); ++i) {
        const float chance = std::min(whole, importance[i] * scale);
        running += static_cast<std::uint32_t>(static_cast<std::int32_t>(chance));
        rows[taken] = {i, chance};
        taken += running >> 24U;
        running &= (1U << 24U) - 1;
    }
    rows.resize(taken);
    for (SampledRow& row : rows) row.weight = curvature[row.row] * whole / row.weight;
    return rows;
}

template <typename T>
class PackedDesign final : public Design {
public:
    explicit PackedDesign(const LogisticInputs& inputs) : layout_(inputs), leverage_(inputs.rows()) {
        for (std::size_t i = 0; !inputs.row_weights.empty() && i < rows(); ++i)
            row_weights_.push_back(static_cast<T>(inputs.row_weights[inputs.source_of(i)]));
        std::vector<double> sums(variables());
        std::vector<double> squares(variables());
        for (std::size_t i = 0; i < rows(); ++i) add_row(i, row_weight(i), sums, squares);
        totals_ = by_variable(sums);
        // A row's share of each column's sum of squares: high for a row with a rare feature.
        const auto inverse =
            mapped(squares, [](double sum) { return static_cast<float>(1 / (sum + 1e-30)); });
        for (std::size_t i = 0; i < rows(); ++i) {
            float share = 0;
            const auto add = [&](std::size_t slot, T value) {
                share += static_cast<float>(value * value) * inverse[slot];
            };
            for (std::size_t slot = 0; slot < layout_.dense.cols(); ++slot) add(slot, layout_.dense(i, slot));
            layout_.for_each_sparse(i, add);
            leverage_[i] = share * static_cast<float>(row_weight(i));
        }
    }

    [[nodiscard]] Precision precision() const override {
        return sizeof(T) == sizeof(float) ? Precision::float32 : Precision::float64;
    }
    [[nodiscard]] std::size_t rows() const override { return layout_.dense.rows(); }
    [[nodiscard]] std::size_t variables() const override { return layout_.slot_of.size(); }
    [[nodiscard]] std::size_t entries() const override {
        return layout_.dense.values().size() + layout_.ones.slots.size() + layout_.others.slots.size();
    }
    [[nodiscard]] const std::vector<double>& totals() const override { return totals_; }

    [[nodiscard]] std::vector<double> sum_of(std::span<const std::uint32_t> listed) const override {
        std::vector<double> sums(variables());
        for (const std::uint32_t i : listed) {
            const std::span<const T> row = layout_.dense.row(i);
            const double weight = row_weight(i);
            for (std::size_t slot = 0; slot < row.size(); ++slot) sums[slot] += weight * row[slot];
            layout_.for_each_sparse(i, [&](std::size_t slot, T value) { sums[slot] += weight * value; });
        }
        return by_variable(sums);
    }

    void evaluate(std::span<const std::span<const double>> weights, Evaluation& result) const override {
        const std::size_t width = kernel_.padded(weights.size());
        const std::size_t size = variables() * width;
        AlignedVector<T> packed(size);
        for (std::size_t lane = 0; lane < weights.size(); ++lane) {
            double bias = weights[lane][0];
            for (std::size_t j = 1; j < weights[lane].size(); ++j) {
                const std::size_t slot = layout_.slot_of[j];
                const bool flipped = layout_.is_flipped(slot);
                if (flipped) bias += weights[lane][j];
                packed[slot * width + lane] = static_cast<T>(flipped ? -weights[lane][j] : weights[lane][j]);
            }
            packed[lane] = static_cast<T>(bias);
        }
        result.rows = rows();
        result.lanes = kernel_.lanes;
        if (result.curvature.size() < rows() * width) result.curvature.resize(rows() * width);

        // The chunks depend on the data alone and are summed in order, so threads change no bit.
        const std::size_t wanted =
            std::clamp<std::size_t>(std::min(rows() / 1024, entries() / (32 * variables())), 1, 32);
        const std::size_t chunk = ((rows() + wanted - 1) / wanted + tile_rows - 1) / tile_rows * tile_rows;
        std::vector<Partial> partials((rows() + chunk - 1) / chunk);
        parallel_chunks(rows(), chunk, [&](std::size_t first, std::size_t last) {
            partials[first / chunk] =
                evaluate_rows({packed.data(), width}, first, last, result.curvature.data());
        });

        result.losses.assign(weights.size(), 0);
        std::vector<double> sums(size);
        for (const Partial& partial : partials) {
            for (std::size_t lane = 0; lane < weights.size(); ++lane)
                result.losses[lane] += partial.losses[lane];
            for (std::size_t at = 0; at < size; ++at) sums[at] += partial.gradient[at];
        }
        unflip(sums, width);
        if (result.gradients.rows() < weights.size())
            result.gradients = Matrix<double>(weights.size(), variables());
        for (std::size_t lane = 0; lane < weights.size(); ++lane) {
            for (std::size_t j = 0; j < weights[lane].size(); ++j) {
                result.gradients(lane, j) = sums[layout_.slot_of[j] * width + lane];
            }
        }
    }

    [[nodiscard]] Moments moments(RowCurvature curvature, std::span<const std::size_t> crossed,
                                  bool with_diagonal, std::size_t sample) const override {
        std::vector<SampledRow> sampled = sample_rows(curvature, leverage_, sample);
        for (SampledRow& one : sampled) one.weight *= static_cast<float>(row_weight(one.row));
        Moments result{.cross = cross_products(sampled, crossed)};
        if (with_diagonal) {
            std::vector<double> sums(variables());
            std::vector<double> squares(variables());
            for (std::size_t at = 0; at < sampled.size(); ++at) {
                prefetch_ahead(sampled, at);
                add_row(sampled[at].row, sampled[at].weight, sums, squares);
            }
            result.sums = by_variable(sums);
            result.squares = by_variable(squares);
        }
        return result;
    }

private:
    struct Partial {
        std::vector<double> losses;
        AlignedVector<T> gradient;
    };

    [[nodiscard]] double row_weight(std::size_t i) const {
        return row_weights_.empty() ? 1 : row_weights_[i];
    }

    /// Turns weighted sums of 1 - z into those of z, in each of `width` lanes. The bias's slot has the
    /// weights' sum.
    void unflip(std::span<double> by_slot, std::size_t width) const {
        for (std::size_t at = layout_.dense.cols() * width; at < layout_.flipped_end * width; at += width) {
            for (std::size_t lane = 0; lane < width; ++lane)
                by_slot[at + lane] = by_slot[lane] - by_slot[at + lane];
        }
    }

    [[nodiscard]] std::vector<double> by_variable(std::vector<double> by_slot) const {
        unflip(by_slot, 1);
        return mapped(layout_.slot_of, [&](std::size_t slot) { return by_slot[slot]; });
    }

    /// Sampled rows lie too far apart for the CPU to foresee.
    [[gnu::always_inline]] void prefetch_ahead(std::span<const SampledRow> sampled, std::size_t at) const {
        constexpr std::size_t ahead = 4;
        if (at + 2 * ahead >= sampled.size()) return;
        __builtin_prefetch(&layout_.ones.starts[sampled[at + 2 * ahead].row]);
        __builtin_prefetch(&layout_.others.starts[sampled[at + 2 * ahead].row]);
        const std::size_t i = sampled[at + ahead].row;
        prefetch(layout_.dense.row(i));
        prefetch(std::span(layout_.ones.slots)
                     .subspan(layout_.ones.starts[i], layout_.ones.starts[i + 1] - layout_.ones.starts[i]));
    }

    void add_row(std::size_t i, double weight, std::span<double> sums, std::span<double> squares) const {
        const auto add = [&](std::size_t slot, double value) {
            sums[slot] += weight * value;
            squares[slot] += weight * value * value;
        };
        const std::span<const T> row = layout_.dense.row(i);
        for (std::size_t slot = 0; slot < row.size(); ++slot) add(slot, row[slot]);
        layout_.for_each_sparse(i, add);
    }

    [[nodiscard]] Partial evaluate_rows(Rows<const T> weights, std::size_t first, std::size_t last,
                                        float* curvature) const {
        const std::size_t width = weights.stride;
        const std::size_t depth = layout_.dense.cols();
        Partial partial{std::vector<double>(width), AlignedVector<T>(variables() * width)};
        const Rows<T> gradient{partial.gradient.data(), width};
        AlignedVector<T> scratch((tile_rows + 2) * width);
        const Rows<T> tile{scratch.data(), width};
        T* hinge = &scratch[tile_rows * width];
        T* product = hinge + width;
        std::vector<double> products(width, 1.0);
        const auto logistic = [&](T* scores, std::size_t i, std::size_t count) {
            for (std::size_t lane = 0; lane < width; lane += kernel_.lanes) {
                kernel_.logistic({scores + lane, width}, count, curvature + lane * rows() + i * kernel_.lanes,
                                 hinge + lane, product + lane);
            }
        };
        const auto add_plain_losses = [&] {
            for (std::size_t lane = 0; lane < width; ++lane) {
                partial.losses[lane] += hinge[lane];
                products[lane] *= product[lane];
                if (products[lane] > 0x1p900)
                    partial.losses[lane] += std::log(std::exchange(products[lane], 1.0));
            }
        };
        // Rows of unequal weights cannot share a logarithm.
        const auto add_weighted_loss = [&](T* probabilities, T weight) {
            for (std::size_t lane = 0; lane < width; ++lane) {
                partial.losses[lane] += double{weight} * (double{hinge[lane]} + std::log(product[lane]));
                probabilities[lane] *= weight;
            }
        };
        for (std::size_t i = first; i < last; i += tile_rows) {
            const std::size_t count = std::min(tile_rows, last - i);
            const T* dense = layout_.dense.row(i).data();
            std::fill_n(tile.data, count * width, T{0});
            kernel_.dense(tile, {dense, depth, 1}, weights, count, depth, width);
            for (const auto* part : {&layout_.ones, &layout_.others}) {
                if (!part->slots.empty()) kernel_.sparse(tile, part->view(i, count), weights, width);
            }
            if (row_weights_.empty()) {
                logistic(tile.data, i, count);
                add_plain_losses();
            }
            for (std::size_t r = 0; !row_weights_.empty() && r < count; ++r) {
                logistic(tile.data + r * width, i + r, 1);
                add_weighted_loss(tile.data + r * width, row_weights_[i + r]);
            }
            kernel_.dense(gradient, {dense, 1, depth}, {tile.data, width}, depth, count, width);
            for (const auto* part : {&layout_.ones, &layout_.others}) {
                if (part->slots.empty()) continue;
                kernel_.sparse_transposed(gradient, part->view(i, count), {tile.data, width}, width);
            }
        }
        for (std::size_t lane = 0; lane < width; ++lane) partial.losses[lane] += std::log(products[lane]);
        return partial;
    }

    [[nodiscard]] Matrix<double> cross_products(std::span<const SampledRow> sampled,
                                                std::span<const std::size_t> crossed) const {
        const ProductKernels<float>& kernel = product_kernels<float>();
        const std::size_t size = crossed.size();
        const std::size_t width = kernel.padded(size + 1);  // slots not asked for land in the spare column
        std::vector<std::size_t> position(variables(), size);
        std::vector<std::pair<std::uint32_t, std::uint32_t>> dense_moves;
        for (std::uint32_t at = 0; at < size; ++at) {
            const std::uint32_t slot = layout_.slot_of[crossed[at]];
            position[slot] = at;
            if (slot < layout_.dense.cols()) dense_moves.emplace_back(slot, at);
            // A flipped variable takes the bias's 1, until its sparse entry clears it.
            if (layout_.is_flipped(slot)) dense_moves.emplace_back(0, at);
        }
        AlignedVector<float> sums(size * width);
        AlignedVector<float> tile(tile_rows * width);
        for (std::size_t first = 0; first < sampled.size(); first += tile_rows) {
            const std::size_t count = std::min(tile_rows, sampled.size() - first);
            std::ranges::fill(tile, 0.0F);
            for (std::size_t r = 0; r < count; ++r) {
                prefetch_ahead(sampled, first + r);
                const float root = std::sqrt(sampled[first + r].weight);
                const T* from = layout_.dense.row(sampled[first + r].row).data();
                float* to = &tile[r * width];
                for (const auto& [slot, at] : dense_moves) to[at] = root * static_cast<float>(from[slot]);
                layout_.for_each_sparse(sampled[first + r].row, [&](std::size_t slot, T value) {
                    to[position[slot]] = layout_.is_flipped(slot) ? 0 : root * static_cast<float>(value);
                });
            }
            constexpr std::size_t band = 16;  // columns of the lower triangle, from the diagonal down
            for (std::size_t j = 0; j < size; j += band) {
                kernel.dense({&sums[j * width + j], width}, {&tile[j], 1, width}, {&tile[j], width}, size - j,
                             count, kernel.padded(std::min(band, size - j)));
            }
        }
        Matrix<double> cross(size, size);
        for (std::size_t a = 0; a < size; ++a) std::copy_n(&sums[a * width], a + 1, cross.row(a).begin());
        return cross;
    }

    const ProductKernels<T>& kernel_ = product_kernels<T>();
    Layout<T> layout_;
    std::vector<T> row_weights_;  // or empty
    std::vector<float> leverage_;
    std::vector<double> totals_;
};

}  // namespace

std::unique_ptr<const Design> Design::make(const LogisticInputs& inputs, Precision precision) {
    if (precision == Precision::float32) return std::make_unique<PackedDesign<float>>(inputs);
    return std::make_unique<PackedDesign<double>>(inputs);
}

}  // namespace mdcbench
