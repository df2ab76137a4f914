#include "core/learners/trees/gradient_tree.hpp"

#include <cstring>

#include "core/numeric/aligned.hpp"

namespace mdcbench {
namespace {

/// Rows of bins are copied in pieces of this size.
constexpr std::size_t piece = 16;

}  // namespace

GradientTrees::GradientTrees(const BinnedFeatures& x, const GradientTreeOptions& options,
                             std::span<const double> weights)
    : x_(x), options_(options) {
    std::vector<std::size_t> first_cells(x.columns.size(), RowCells::left_out);
    std::size_t dense = 0;
    for (std::uint32_t j = 0; j < x.columns.size(); ++j) {
        const BinnedColumn& column = x.columns[j];
        double entries = 0;
        column.for_entries([&](RowId row, Bin) { entries += weights.empty() ? 1 : weights[row]; });
        if (entries < static_cast<double>(options.min_leaf)) continue;
        features_.push_back({j, listed_cells_, dense});
        first_cells[j] = listed_cells_;
        listed_cells_ += column.listed ? column.bins() : 0;
        dense += column.listed ? 0 : 1;
    }
    listed_ = RowCells(x, first_cells);
    dense_bins_ = Matrix<std::uint8_t>(x.rows, (dense + piece - 1) / piece * piece);
    for (const Feature& feature : features_) {
        const BinnedColumn& column = x.columns[feature.number];
        for (std::size_t i = 0; i < x.rows && !column.listed; ++i)
            dense_bins_(i, feature.column) = static_cast<std::uint8_t>(column.dense[i]);
    }
}

/// One tree while it grows.
template <typename Sums>
class GradientTrees::Growth {
public:
    Growth(const GradientTrees& trees, const Derivatives<Sums>& derivatives,
           std::span<const std::size_t> chosen)
        : trees_(trees),
          derivatives_(derivatives),
          block_(std::min(trees.x_.rows, block_rows)),
          block_bins_(block_.size(), trees.dense_bins_.cols()),
          spare_(trees.x_.rows),
          cells_(trees.listed_cells_) {
        for (const std::size_t f : chosen) {
            Feature& feature = chosen_.emplace_back(trees.features_[f]);
            if (column(feature).listed) continue;
            feature.first_cell = cells_;
            cells_ += column(feature).bins();
            dense_.push_back({feature.column, feature.first_cell});
        }
    }

    GrownTree grow(const NodeRows& rows, const LeafMaker<Sums>& leaf) {
        Branch root{.rows = rows};
        root.total = fill_histogram(root);
        find_split(root);
        branches_.push_back(std::move(root));
        const auto open_gain = [](const Branch& branch) { return branch.children == 0 ? branch.gain : 0; };
        for (std::size_t leaves = 2; leaves <= trees_.options_.leaves; ++leaves) {
            const auto best = std::ranges::max_element(branches_, {}, open_gain);
            if (open_gain(*best) <= 0) break;
            split(*best, leaves < trees_.options_.leaves);
        }
        GrownTree tree;
        write(branches_.front(), leaf, tree);
        return tree;
    }

private:
    using Real = typename Sums::Real;
    /// So many rows stay in the cache while one group of features after another counts them.
    static constexpr std::size_t block_rows = 2048;

    struct Branch {
        Sums total;
        Sums left;  // of its best split, if gain > 0
        NodeRows rows;
        AlignedVector<Sums> histogram;  // until it is split
        Real gain = 0;
        TreeNode node;
        std::size_t children = 0;  // the left child, with the right one after it; 0 in a leaf
    };

    [[nodiscard]] const BinnedColumn& column(const Feature& feature) const {
        return trees_.x_.columns[feature.number];
    }
    [[nodiscard]] std::span<Sums> cells(Branch& branch, const Feature& feature) const {
        return std::span(branch.histogram).subspan(feature.first_cell, column(feature).bins());
    }

    /// Side by side, scattered rows take little of the cache.
    void gather_bins(std::span<const RowId> rows) {
        constexpr std::size_t ahead = 24;
        const std::size_t width = block_bins_.cols();
        const std::uint8_t* const from = trees_.dense_bins_.values().data();
        std::uint8_t* const to = block_bins_.values().data();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const std::uint8_t* const later = from + rows[std::min(i + ahead, rows.size() - 1)] * width;
            const std::uint8_t* const own = from + rows[i] * width;
            for (std::size_t at = 0; at < width; at += piece) {
                __builtin_prefetch(later + at);
                std::memcpy(to + i * width + at, own + at, piece);
            }
        }
    }

    void add_block(std::span<const RowId> rows, AlignedVector<Sums>& histogram, Sums& total) {
        derivatives_(rows, block_);
        Sums sum = total;
        for (std::size_t i = 0; i < rows.size(); ++i) sum += block_[i];
        total = sum;
        for (std::size_t i = 0; i < rows.size() && !trees_.listed_.empty(); ++i) {
            const Sums one = block_[i];
            for (const std::uint32_t cell : trees_.listed_.of(rows[i])) histogram[cell] += one;
        }
        if (dense_.empty()) return;
        gather_bins(rows);
        product_kernels<Real>().add_to_histogram(
            histogram.front().lanes.data(),
            {{&block_bins_(0, 0), block_bins_.cols()}, block_.front().lanes.data(), rows.size()},
            dense_.data(), dense_.size());
    }

    /// Returns the sum of the branch's rows.
    Sums fill_histogram(Branch& branch) {
        branch.histogram.resize(cells_);
        Sums total;
        const std::span<const RowId> rows = branch.rows.training;
        for (std::size_t first = 0; first < rows.size(); first += block_rows)
            add_block(rows.subspan(first, std::min(block_rows, rows.size() - first)), branch.histogram,
                      total);
        // The bin of 0 gets the rest whether a feature is listed or not, so that storage changes no result.
        for (const Feature& feature : chosen_) {
            const std::span<Sums> own = cells(branch, feature);
            own[column(feature).zero] = {};
            Sums others;
            for (const Sums& cell : own) others += cell;
            own[column(feature).zero] = total - others;
        }
        return total;
    }

    void find_split(Branch& branch) const {
        constexpr auto least_gain = static_cast<Real>(1e-9);  // a smaller one may be round-off
        constexpr auto penalty = static_cast<Real>(ridge);
        const Sums total = branch.total;
        const auto min_leaf = static_cast<Real>(trees_.options_.min_leaf);
        if (total.rows() / 2 < min_leaf) return;
        const Real unsplit = total.squares() / (total.curvature() + penalty);
        Real best = unsplit + least_gain;
        for (const Feature& feature : chosen_) {
            const std::span<const Sums> own = cells(branch, feature);
            Sums left;
            for (std::size_t bin = 0; bin + 1 < own.size(); ++bin) {
                left += own[bin];
                if (left.rows() < min_leaf) continue;
                const Sums right = total - left;
                if (right.rows() < min_leaf) break;
                // Whether both sides together gain more than the best, without the divisions.
                const Real on_left = left.curvature() + penalty;
                const Real on_right = right.curvature() + penalty;
                const Real scaled = left.squares() * on_right + right.squares() * on_left;
                if (scaled <= best * (on_left * on_right) || own[bin].rows() == 0) continue;
                best = scaled / (on_left * on_right);
                branch.gain = best - unsplit;
                branch.node = {.feature = feature.number, .last_left = static_cast<Bin>(bin)};
                branch.left = left;
            }
        }
    }

    void split(Branch& parent, bool may_split_again) {
        const BinnedColumn& by = trees_.x_.columns[parent.node.feature];
        const auto [training, others] = parent.rows;
        const std::size_t training_left = by.partition(training, parent.node.last_left, spare_);
        const std::size_t others_left = by.partition(others, parent.node.last_left, spare_);
        Branch left{.total = parent.left, .rows = {training.first(training_left), others.first(others_left)}};
        Branch right{.total = parent.total - parent.left,
                     .rows = {training.subspan(training_left), others.subspan(others_left)}};
        parent.children = branches_.size();
        if (may_split_again) {
            Branch& smaller = 2 * training_left <= training.size() ? left : right;
            Branch& larger = 2 * training_left <= training.size() ? right : left;
            fill_histogram(smaller);
            larger.histogram = std::move(parent.histogram);
            for (const Feature& feature : chosen_) {
                const std::span<Sums> own = cells(larger, feature);
                std::ranges::transform(own, cells(smaller, feature), own.begin(), std::minus<>());
            }
            find_split(left);
            find_split(right);
        }
        branches_.push_back(std::move(left));
        branches_.push_back(std::move(right));
    }

    void write(const Branch& branch, const LeafMaker<Sums>& leaf, GrownTree& tree) const {
        tree.gains.push_back(static_cast<float>(branch.gain));
        if (branch.children == 0) {
            tree.nodes.push_back({.link = tree.leaves.add(leaf(branch.rows, branch.total))});
            return;
        }
        const std::size_t at = tree.nodes.size();
        tree.nodes.push_back(branch.node);
        write(branches_[branch.children], leaf, tree);
        tree.nodes[at].link = static_cast<std::uint32_t>(tree.nodes.size());
        write(branches_[branch.children + 1], leaf, tree);
    }

    const GradientTrees& trees_;
    const Derivatives<Sums>& derivatives_;
    std::vector<Feature> chosen_;
    std::vector<HistogramFeature> dense_;  // those among them that are not listed
    AlignedVector<Sums> block_;
    Matrix<std::uint8_t> block_bins_;
    std::vector<RowId> spare_;
    std::size_t cells_;  // of a histogram
    std::vector<Branch> branches_;
};

template <typename Sums>
GrownTree GradientTrees::grow(const Derivatives<Sums>& derivatives, const NodeRows& rows,
                              std::span<const std::size_t> chosen, const LeafMaker<Sums>& leaf) const {
    return Growth<Sums>(*this, derivatives, chosen).grow(rows, leaf);
}

template GrownTree GradientTrees::grow(const Derivatives<ScalarSums>&, const NodeRows&,
                                       std::span<const std::size_t>, const LeafMaker<ScalarSums>&) const;
template GrownTree GradientTrees::grow(const Derivatives<VectorSums>&, const NodeRows&,
                                       std::span<const std::size_t>, const LeafMaker<VectorSums>&) const;

}  // namespace mdcbench
