#include "core/learners/trees/gradient_tree.hpp"

#include <numeric>

namespace mdcbench {
namespace {

constexpr double ridge = 1;
/// A smaller gain may be round-off.
constexpr double least_gain = 1e-9;

}  // namespace

struct GradientTrees::Sums {
    double gradient = 0;
    double curvature = 0;
    std::size_t rows = 0;

    void operator+=(const Sums& other) {
        gradient += other.gradient;
        curvature += other.curvature;
        rows += other.rows;
    }
    [[nodiscard]] Sums operator-(const Sums& other) const {
        return {gradient - other.gradient, curvature - other.curvature, rows - other.rows};
    }
    [[nodiscard]] double gain() const { return gradient * gradient / (curvature + ridge); }
};

/// A node while the tree grows.
struct GradientTrees::Branch {
    std::span<RowId> rows;
    Sums total;
    std::vector<Sums> histogram;  // until it is split
    // Its best split, if gain > 0.
    double gain = 0;
    TreeNode node;
    Sums left;
    std::size_t children = 0;  // the left child, with the right one after it; 0 in a leaf
};

GradientTrees::GradientTrees(const BinnedFeatures& x, const GradientTreeOptions& options)
    : x_(x), options_(options), first_cell_{0}, row_starts_(x.rows + 1) {
    for (std::uint32_t j = 0; j < x.columns.size(); ++j) {
        std::size_t entries = 0;
        x.columns[j].for_entries([&](RowId, Bin) { ++entries; });
        if (entries < options.min_leaf) continue;
        features_.push_back(j);
        first_cell_.push_back(first_cell_.back() + x.columns[j].bins());
        x.columns[j].for_entries([&](RowId row, Bin) { ++row_starts_[row + 1]; });
    }
    std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
    row_cells_.resize(row_starts_.back());
    std::vector<std::size_t> next = row_starts_;
    for (std::size_t f = 0; f < features_.size(); ++f) {
        x.columns[features_[f]].for_entries([&](RowId row, Bin bin) {
            row_cells_[next[row]++] = static_cast<std::uint32_t>(first_cell_[f] + bin);
        });
    }
}

std::vector<GradientTrees::Sums> GradientTrees::histogram(std::span<const RowId> rows,
                                                          std::span<const Derivatives> derivatives) const {
    std::vector<Sums> cells(first_cell_.back());
    Sums total;
    for (const RowId row : rows) {
        const Sums one{derivatives[row].gradient, derivatives[row].curvature, 1};
        total += one;
        const std::size_t end = row_starts_[row + 1];
        for (std::size_t e = row_starts_[row]; e < end; ++e) cells[row_cells_[e]] += one;
    }
    for (std::size_t f = 0; f < features_.size(); ++f) {
        Sums listed;
        for (std::size_t cell = first_cell_[f]; cell < first_cell_[f + 1]; ++cell) listed += cells[cell];
        cells[first_cell_[f] + x_.columns[features_[f]].zero] = total - listed;
    }
    return cells;
}

void GradientTrees::find_split(Branch& branch) const {
    const Sums total = branch.total;
    if (total.rows / 2 < options_.min_leaf) return;
    double best = total.gain() + least_gain;
    for (std::size_t f = 0; f < features_.size(); ++f) {
        Sums left;
        for (std::size_t cell = first_cell_[f];; ++cell) {
            left += branch.histogram[cell];
            if (left.rows < options_.min_leaf) continue;
            const Sums right = total - left;
            if (right.rows < options_.min_leaf) break;
            // left.gain() + right.gain() > best, without the divisions.
            const double on_left = left.curvature + ridge;
            const double on_right = right.curvature + ridge;
            const double scaled =
                left.gradient * left.gradient * on_right + right.gradient * right.gradient * on_left;
            if (scaled <= best * (on_left * on_right) || branch.histogram[cell].rows == 0) continue;
            best = scaled / (on_left * on_right);
            branch.gain = best - total.gain();
            branch.node = {.feature = features_[f], .last_left = static_cast<Bin>(cell - first_cell_[f])};
            branch.left = left;
        }
    }
}

void GradientTrees::split(std::vector<Branch>& branches, std::size_t at,
                          std::span<const Derivatives> derivatives, std::span<RowId> spare) const {
    Branch& parent = branches[at];
    const std::size_t count =
        x_.columns[parent.node.feature].partition(parent.rows, parent.node.last_left, spare);
    Branch left{.rows = parent.rows.first(count), .total = parent.left};
    Branch right{.rows = parent.rows.subspan(count), .total = parent.total - parent.left};
    parent.children = branches.size();

    const std::size_t leaves = branches.size() / 2 + 2;
    if (leaves < options_.leaves) {
        Branch& smaller = left.rows.size() <= right.rows.size() ? left : right;
        Branch& larger = left.rows.size() <= right.rows.size() ? right : left;
        smaller.histogram = histogram(smaller.rows, derivatives);
        larger.histogram = std::move(parent.histogram);
        for (std::size_t cell = 0; cell < larger.histogram.size(); ++cell) {
            larger.histogram[cell] = larger.histogram[cell] - smaller.histogram[cell];
        }
        find_split(left);
        find_split(right);
    }
    branches.push_back(std::move(left));
    branches.push_back(std::move(right));
}

GrownTree GradientTrees::grow(std::span<const Derivatives> derivatives, std::uint32_t column,
                              Matrix<double>& scores) const {
    std::vector<RowId> rows(x_.rows);
    std::vector<RowId> spare(x_.rows);
    std::iota(rows.begin(), rows.end(), RowId{0});
    std::vector<Branch> branches{{.rows = rows, .histogram = histogram(rows, derivatives)}};
    for (const Derivatives& row : derivatives) branches[0].total += {row.gradient, row.curvature, 1};
    find_split(branches[0]);

    const auto open_gain = [](const Branch& branch) { return branch.children == 0 ? branch.gain : 0; };
    for (std::size_t leaves = 1; leaves < options_.leaves; ++leaves) {
        const auto best =
            std::max_element(branches.begin(), branches.end(),
                             [&](const Branch& a, const Branch& b) { return open_gain(a) < open_gain(b); });
        if (open_gain(*best) <= 0) break;
        split(branches, static_cast<std::size_t>(best - branches.begin()), derivatives, spare);
    }

    GrownTree tree;
    std::vector<std::pair<std::size_t, std::uint32_t>> pending{{0, TreeNode::none}};
    while (!pending.empty()) {
        const auto [at, right_of] = pending.back();
        pending.pop_back();
        const Branch& branch = branches[at];
        const auto node = static_cast<std::uint32_t>(tree.nodes.size());
        if (right_of != TreeNode::none) tree.nodes[right_of].link = node;
        tree.gains.push_back(static_cast<float>(branch.gain));
        if (branch.children != 0) {
            tree.nodes.push_back(branch.node);
            pending.emplace_back(branch.children + 1, node);
            pending.emplace_back(branch.children, TreeNode::none);
            continue;
        }
        const LeafValue entry{column, static_cast<float>(-options_.rate * branch.total.gradient /
                                                         (branch.total.curvature + ridge))};
        tree.nodes.push_back({.link = tree.leaves.add({&entry, 1})});
        for (const RowId row : branch.rows) scores(row, column) += entry.value;
    }
    return tree;
}

}  // namespace mdcbench
