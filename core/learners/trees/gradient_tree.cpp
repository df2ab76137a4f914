#include "core/learners/trees/gradient_tree.hpp"

#include <numeric>

namespace mdcbench {

GradientTrees::GradientTrees(const BinnedFeatures& x, const GradientTreeOptions& options)
    : x_(x), options_(options), row_starts_(x.rows + 1) {
    for (std::uint32_t j = 0; j < x.columns.size(); ++j) {
        const BinnedColumn& column = x.columns[j];
        std::size_t entries = 0;
        column.for_entries([&](RowId, Bin) { ++entries; });
        if (entries < options.min_leaf) continue;
        features_.push_back({j, cells_});
        cells_ += column.bins();
        for (const BinnedColumn::Entry& entry : column.entries) ++row_starts_[entry.row + 1];
    }
    std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
    row_cells_.resize(row_starts_.back());
    std::vector<std::size_t> next = row_starts_;
    for (const Feature& feature : features_) {
        for (const BinnedColumn::Entry& entry : x.columns[feature.number].entries)
            row_cells_[next[entry.row]++] = static_cast<std::uint32_t>(feature.first_cell + entry.bin);
    }
}

/// One tree while it grows.
template <typename Sums>
class GradientTrees::Growth {
public:
    Growth(const GradientTrees& trees, std::span<const Sums> of_row, std::span<const std::size_t> chosen)
        : trees_(trees), of_row_(of_row), spare_(trees.x_.rows) {
        for (const std::size_t f : chosen) {
            chosen_.push_back(trees.features_[f]);
            if (!column(chosen_.back()).listed) dense_.push_back(chosen_.back());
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
    using Real = decltype(Sums().curvature());
    using Count = decltype(Sums().rows());

    struct Branch {
        Sums total;
        Sums left;  // of its best split, if gain > 0
        NodeRows rows;
        std::vector<Sums> histogram;  // until it is split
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

    /// Several features at a time keep the CPU busy while each waits for its cell.
    template <std::size_t Width>
    void add_dense(Branch& branch, const Feature* features) const {
        std::array<Sums*, Width> to{};
        std::array<const Bin*, Width> bins{};
        for (std::size_t f = 0; f < Width; ++f) {
            to[f] = &branch.histogram[features[f].first_cell];
            bins[f] = column(features[f]).dense.data();
        }
        for (const RowId row : branch.rows.learners) {
            const Sums one = of_row_[row];
            for (std::size_t f = 0; f < Width; ++f) to[f][bins[f][row]] += one;
        }
    }

    /// Returns the sum of the branch's rows.
    Sums fill_histogram(Branch& branch) const {
        branch.histogram.resize(trees_.cells_);
        Sums total;
        for (const RowId row : branch.rows.learners) {
            const Sums one = of_row_[row];
            total += one;
            const std::size_t end = trees_.row_starts_[row + 1];
            for (std::size_t e = trees_.row_starts_[row]; e < end; ++e)
                branch.histogram[trees_.row_cells_[e]] += one;
        }
        std::size_t f = 0;
        for (; f + 4 <= dense_.size(); f += 4) add_dense<4>(branch, &dense_[f]);
        for (; f < dense_.size(); ++f) add_dense<1>(branch, &dense_[f]);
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
        const auto min_leaf = static_cast<Count>(trees_.options_.min_leaf);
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
        const auto [learners, passengers] = parent.rows;
        const std::size_t learning = by.partition(learners, parent.node.last_left, spare_);
        const std::size_t passing = by.partition(passengers, parent.node.last_left, spare_);
        Branch left{.total = parent.left, .rows = {learners.first(learning), passengers.first(passing)}};
        Branch right{.total = parent.total - parent.left,
                     .rows = {learners.subspan(learning), passengers.subspan(passing)}};
        parent.children = branches_.size();
        if (may_split_again) {
            Branch& smaller = 2 * learning <= learners.size() ? left : right;
            Branch& larger = 2 * learning <= learners.size() ? right : left;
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
    std::span<const Sums> of_row_;
    std::vector<Feature> chosen_;
    std::vector<Feature> dense_;  // those among them that are not listed
    std::vector<RowId> spare_;
    std::vector<Branch> branches_;
};

template <typename Sums>
GrownTree GradientTrees::grow(std::span<const Sums> of_row, const NodeRows& rows,
                              std::span<const std::size_t> chosen, const LeafMaker<Sums>& leaf) const {
    return Growth<Sums>(*this, of_row, chosen).grow(rows, leaf);
}

template GrownTree GradientTrees::grow(std::span<const ScalarSums>, const NodeRows&,
                                       std::span<const std::size_t>, const LeafMaker<ScalarSums>&) const;
template GrownTree GradientTrees::grow(std::span<const VectorSums>, const NodeRows&,
                                       std::span<const std::size_t>, const LeafMaker<VectorSums>&) const;

}  // namespace mdcbench
