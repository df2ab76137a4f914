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

}  // namespace

void part_rows(const std::vector<TreeNode>& tree, const BinnedFeatures& x, std::span<RowId> rows,
               std::span<RowId> spare, const LeafSums& sums) {
    std::vector<std::pair<std::size_t, std::span<RowId>>> pending;  // one row allocates nothing
    std::size_t at = 0;
    for (std::span<RowId> here = rows;; pending.pop_back()) {
        while (!tree[at].is_leaf()) {
            const TreeNode& node = tree[at];
            const std::size_t left = x.columns[node.feature].partition(here, node.last_left, spare);
            if (left == 0) {
                at = node.link;
                continue;
            }
            if (left < here.size()) pending.emplace_back(node.link, here.subspan(left));
            here = here.first(left);
            ++at;
        }
        for (const LeafValue& entry : sums.leaves[tree[at].link]) {
            for (const RowId row : here) sums.of_row(row, entry.column) += entry.value;
        }
        if (pending.empty()) return;
        std::tie(at, here) = pending.back();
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
