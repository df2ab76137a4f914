#include "core/learners/trees/traversal.hpp"

#include <array>
#include <tuple>

namespace mdcbench {
namespace {

/// A node in eight bytes. A leaf sends every row to the right, which is the leaf itself.
struct Step {
    std::uint16_t feature;
    Bin first_right;
    std::uint32_t right;
};

std::vector<Step> steps_of(const std::vector<TreeNode>& tree) {
    std::vector<Step> steps(tree.size());
    for (std::uint32_t at = 0; at < steps.size(); ++at) {
        const TreeNode& node = tree[at];
        const std::uint32_t split = node.is_leaf() ? 0U : ~0U;
        steps[at] = {static_cast<std::uint16_t>(node.feature & split),
                     static_cast<Bin>((node.last_left + 1U) & split), (node.link & split) | (at & ~split)};
    }
    return steps;
}

/// Nodes that have yet to be visited, with their rows.
using Pending = std::vector<std::pair<std::size_t, std::span<RowId>>>;

/// Whether the node sends only a listed feature's entries to the right, and those are few beside `rows`.
bool peels(const TreeNode& node, const BinnedFeatures& x, std::size_t rows) {
    constexpr std::size_t fewest = 32;
    if (rows < fewest || node.is_leaf()) return false;
    const BinnedColumn& column = x.columns[node.feature];
    return column.listed && column.zero <= node.last_left && column.entries.size() < rows;
}

/// Follows a run of such nodes from `at`, at the cost of their lists, and gives the rows that stay.
std::span<RowId> peel(const std::vector<TreeNode>& tree, std::size_t& at, const BinnedFeatures& x,
                      std::span<RowId> rows, std::span<RowId> spare, Pending& pending) {
    const RowId first = rows.front();
    std::vector<std::uint8_t> stays(rows.back() - first + 1);
    for (const RowId row : rows) stays[row - first] = 1;
    std::size_t gone = 0;
    for (; peels(tree[at], x, rows.size() - gone); ++at) {
        const std::size_t before = gone;
        const Bin last_left = tree[at].last_left;
        for (const auto [row, bin] : x.columns[tree[at].feature].entries) {
            if (row - first >= stays.size()) continue;
            const std::uint8_t goes = bin > last_left ? stays[row - first] : 0;
            stays[row - first] ^= goes;
            spare[gone] = row;
            gone += goes;
        }
        if (gone > before) pending.emplace_back(tree[at].link, rows.subspan(before, gone - before));
    }
    std::ranges::copy_if(rows, spare.subspan(gone).begin(),
                         [&](RowId row) { return stays[row - first] != 0; });
    std::ranges::copy(spare.first(rows.size()), rows.begin());
    return rows.subspan(gone);
}

/// Among rare features nearly every step is to the left, so the CPU can run ahead of one row.
void walk_alone(const TreeNode* node, const std::vector<TreeNode>& tree, const BinnedFeatures& x, RowId row,
                const LeafSums& sums) {
    while (!node->is_leaf()) {
        if (x.columns[node->feature].of_row(row) <= node->last_left) [[likely]] {
            ++node;
        } else {
            node = &tree[node->link];
        }
    }
    for (const LeafValue& entry : sums.leaves[node->link]) sums.of_row(row, entry.column) += entry.value;
}

}  // namespace

void part_rows(const std::vector<TreeNode>& tree, const BinnedFeatures& x, std::span<RowId> rows,
               std::span<RowId> spare, const LeafSums& sums) {
    constexpr std::size_t few_rows = 512;
    Pending pending;  // one row allocates nothing
    for (std::size_t at = 0;;) {
        const TreeNode& node = tree[at];
        if (node.is_leaf()) {
            for (const LeafValue& entry : sums.leaves[node.link]) {
                for (const RowId row : rows) sums.of_row(row, entry.column) += entry.value;
            }
        } else if (peels(node, x, rows.size()) && peels(tree[at + 1], x, rows.size())) {
            rows = peel(tree, at, x, rows, spare, pending);
            continue;
        } else if (rows.size() < few_rows && !x.columns[node.feature].marks.empty()) {
            for (const RowId row : rows) walk_alone(&node, tree, x, row, sums);
        } else {
            const std::size_t left = x.columns[node.feature].partition(rows, node.last_left, spare);
            if (left > 0 && left < rows.size()) pending.emplace_back(node.link, rows.subspan(left));
            at = left > 0 ? at + 1 : node.link;
            if (left > 0) rows = rows.first(left);
            continue;
        }
        if (pending.empty()) return;
        std::tie(at, rows) = pending.back();
        pending.pop_back();
    }
}

bool walking_pays(const BinnedFeatures& x, std::size_t nodes) {
    constexpr std::size_t fewest_nodes = 8192;
    constexpr std::size_t widest = 128;
    return nodes >= fewest_nodes && 4 * x.rows >= nodes && x.columns.size() <= widest;
}

void walk_abreast(const std::vector<TreeNode>& tree, const Matrix<Bin>& by_rows, std::size_t first,
                  std::span<const RowId> rows, const LeafSums& sums) {
    constexpr std::size_t abreast = 16;
    const std::vector<Step> steps = steps_of(tree);
    while (!rows.empty()) {
        const std::size_t count = std::min(abreast, rows.size());
        std::array<const Bin*, abreast> bins{};
        std::array<std::uint32_t, abreast> at{};
        for (std::size_t w = 0; w < abreast; ++w) bins[w] = &by_rows(rows[std::min(w, count - 1)] - first, 0);
        for (std::uint32_t splits = 1; splits != 0;) {
            splits = 0;
#pragma GCC unroll 16
            for (std::size_t w = 0; w < abreast; ++w) {
                const Step step = steps[at[w]];
                const std::uint32_t left = bins[w][step.feature] < step.first_right ? ~0U : 0U;
                at[w] = step.right + ((at[w] + 1 - step.right) & left);
                splits |= step.first_right;
            }
        }
        for (std::size_t w = 0; w < count; ++w) {
            for (const LeafValue& entry : sums.leaves[tree[at[w]].link])
                sums.of_row(rows[w], entry.column) += entry.value;
        }
        rows = rows.subspan(count);
    }
}

}  // namespace mdcbench
