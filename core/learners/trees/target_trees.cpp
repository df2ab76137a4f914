#include "core/learners/trees/target_trees.hpp"

#include <cmath>
#include <numeric>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "core/learners/trees/traversal.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

// A saved tree is a string of numbers, seven bits to a byte, for its nodes in preorder: 2 * leaf + 1,
// or 2 * feature and then, unless the feature has two bins, the last bin that goes left. The links
// follow from the order, so no bytes can describe a cycle.

namespace mdcbench {
namespace {

void put_number(std::string& bytes, std::size_t number) {
    for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>((number & 0x7fU) | 0x80U);
    bytes += static_cast<char>(number);
}

std::size_t take_number(std::string_view& bytes) {
    constexpr std::size_t most_bits = 35;
    std::size_t number = 0;
    for (std::size_t shift = 0;; shift += 7) {
        ArchiveReader::require(!bytes.empty() && shift < most_bits, "a tree ends early");
        const std::size_t byte = static_cast<unsigned char>(bytes.front());
        bytes.remove_prefix(1);
        number |= (byte & 0x7fU) << shift;
        if (byte < 0x80) return number;
    }
}

std::string encode(const std::vector<TreeNode>& tree, const BinBorders& borders) {
    std::string bytes;
    for (const TreeNode& node : tree) {
        put_number(bytes, node.is_leaf() ? 2 * std::size_t{node.link} + 1 : 2 * std::size_t{node.feature});
        if (!node.is_leaf() && borders.bins(node.feature) != 2) put_number(bytes, node.last_left);
    }
    return bytes;
}

std::vector<TreeNode> decode(std::string_view bytes, const BinBorders& borders, std::size_t leaves) {
    std::vector<TreeNode> tree;
    std::vector<std::size_t> awaiting_right;
    while (true) {
        const std::size_t code = take_number(bytes);
        const std::size_t number = code / 2;
        if (code % 2 == 0) {
            ArchiveReader::require(number < borders.features(), "a split's feature");
            const std::size_t last_left = borders.bins(number) == 2 ? 0 : take_number(bytes);
            ArchiveReader::require(last_left + 1 < borders.bins(number), "a split's bin");
            awaiting_right.push_back(tree.size());
            tree.push_back(
                {.feature = static_cast<std::uint32_t>(number), .last_left = static_cast<Bin>(last_left)});
            continue;
        }
        ArchiveReader::require(number < leaves, "a leaf's number");
        tree.push_back({.link = static_cast<std::uint32_t>(number)});
        if (awaiting_right.empty()) break;
        tree[awaiting_right.back()].link = static_cast<std::uint32_t>(tree.size());
        awaiting_right.pop_back();
    }
    ArchiveReader::require(bytes.empty(), "bytes after a tree");
    return tree;
}

void save_leaves(ArchiveWriter& archive, const Leaves& leaves) {
    std::string columns;
    std::vector<float> values;
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
        put_number(columns, leaves[leaf].size());
        for (const LeafValue& entry : leaves[leaf]) {
            put_number(columns, entry.column);
            values.push_back(entry.value);
        }
    }
    archive.write_text(columns);
    archive.write_vector(values);
}

Leaves load_leaves(ArchiveReader& archive, std::size_t classes) {
    const std::string text = archive.read_text();
    const std::vector<float> values = archive.read_vector<float>();
    Leaves leaves;
    std::size_t used = 0;
    for (std::string_view columns = text; !columns.empty();) {
        const std::size_t count = take_number(columns);
        ArchiveReader::require(count <= classes && count <= values.size() - used, "a leaf's size");
        std::vector<LeafValue> entries(count);
        for (LeafValue& entry : entries) {
            const std::size_t column = take_number(columns);
            entry = {static_cast<std::uint32_t>(column), values[used++]};
            ArchiveReader::require(column < classes && std::isfinite(entry.value), "a leaf's value");
        }
        leaves.add(entries);
    }
    return leaves;
}

std::vector<float> gain_shares(const std::vector<GrownTree>& trees, std::size_t features) {
    std::vector<double> gains(features);
    for (const GrownTree& tree : trees) {
        for (std::size_t at = 0; at < tree.nodes.size(); ++at) {
            if (!tree.nodes[at].is_leaf()) gains[tree.nodes[at].feature] += tree.gains[at];
        }
    }
    const double total = std::accumulate(gains.begin(), gains.end(), 0.0);
    std::vector<float> shares(features);
    for (std::size_t j = 0; j < features && total > 0; ++j) shares[j] = static_cast<float>(gains[j] / total);
    return shares;
}

}  // namespace

std::uint32_t Leaves::add(std::span<const LeafValue> entries) {
    extend(entries_, entries);
    starts_.push_back(entries_.size());
    return static_cast<std::uint32_t>(size() - 1);
}

TargetTrees::TargetTrees(std::vector<GrownTree> trees, std::size_t features, std::size_t classes)
    : classes_(classes), importances_(gain_shares(trees, features)) {
    std::unordered_map<std::string_view, std::uint32_t> known;
    for (GrownTree& tree : trees) {
        for (TreeNode& node : tree.nodes) {
            if (!node.is_leaf()) continue;
            const std::span<const LeafValue> entries = tree.leaves[node.link];
            const auto [place, is_new] =
                known.try_emplace({reinterpret_cast<const char*>(entries.data()), entries.size_bytes()});
            if (is_new) place->second = leaves_.add(entries);
            node.link = place->second;
        }
        trees_.push_back(std::move(tree.nodes));
        trees_.back().shrink_to_fit();
    }
}

TargetTrees TargetTrees::load(ArchiveReader& archive, const BinBorders& borders, std::size_t classes) {
    TargetTrees target;
    target.classes_ = classes;
    target.leaves_ = load_leaves(archive, classes);
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        target.trees_.push_back(decode(archive.read_text(), borders, target.leaves_.size()));
    }
    target.importances_ = archive.read_vector<float>();
    ArchiveReader::require(
        target.importances_.size() == borders.features() &&
            std::ranges::all_of(target.importances_, [](float share) { return share >= 0 && share <= 1; }),
        "the importances");
    return target;
}

void TargetTrees::save(ArchiveWriter& archive, const BinBorders& borders) const {
    save_leaves(archive, leaves_);
    archive.write_size(trees_.size());
    for (const std::vector<TreeNode>& tree : trees_) archive.write_text(encode(tree, borders));
    archive.write_vector(importances_);
}

void TargetTrees::drop_unused_borders(std::span<TargetTrees> targets, BinBorders& borders) {
    const auto for_each_split = [&](const auto& visit) {
        for (TargetTrees& target : targets) {
            for (std::vector<TreeNode>& tree : target.trees_) {
                for (TreeNode& node : tree) {
                    if (!node.is_leaf()) visit(node);
                }
            }
        }
    };
    // For each border, first whether it is used, and then its new number.
    std::vector<std::vector<Bin>> numbers(borders.features());
    for (std::size_t j = 0; j < numbers.size(); ++j) numbers[j].resize(borders.of(j).size());
    for_each_split([&](const TreeNode& node) { numbers[node.feature][node.last_left] = 1; });
    for (std::size_t j = 0; j < numbers.size(); ++j) {
        std::vector<Bin> used;
        for (std::size_t bin = 0; bin < numbers[j].size(); ++bin) {
            if (std::exchange(numbers[j][bin], static_cast<Bin>(used.size())) != 0)
                used.push_back(static_cast<Bin>(bin));
        }
        borders.keep(j, used);
    }
    for_each_split([&](TreeNode& node) { node.last_left = numbers[node.feature][node.last_left]; });
}

Matrix<double> TargetTrees::sums(const BinnedFeatures& x, const Filter& filter) const {
    Matrix<double> result(x.rows, classes_);
    const LeafSums sums{leaves_, result};
    const std::size_t nodes = trees_.empty() ? 0 : trees_.front().size();
    const bool abreast = walking_pays(x, nodes);
    parallel_chunks(x.rows, abreast ? 2 * nodes : 16384, [&](std::size_t first, std::size_t last) {
        const Matrix<Bin> by_rows = abreast ? x.by_rows(first, last) : Matrix<Bin>();
        std::vector<RowId> rows(last - first);
        std::vector<RowId> spare(last - first);
        for (std::size_t t = 0; t < trees_.size(); ++t) {
            std::size_t count = 0;
            for (auto row = static_cast<RowId>(first); row < last; ++row) {
                rows[count] = row;
                count += !filter || filter(t, row) ? 1U : 0U;
            }
            if (abreast) {
                walk_abreast(trees_[t], by_rows, first, std::span(rows).first(count), sums);
            } else {
                part_rows(trees_[t], x, std::span(rows).first(count), spare, sums);
            }
        }
    });
    return result;
}

}  // namespace mdcbench
