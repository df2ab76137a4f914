#include "baselines/parts/joint_classes.hpp"

#include <algorithm>
#include <numeric>

namespace mdcbench {
namespace {

/// The rows in lexicographic order of their classes in `block`, by a radix sort.
std::vector<std::size_t> sorted_rows(const Targets& y, const Block& block) {
    std::vector<std::size_t> order(y.rows());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::vector<std::size_t> next(y.rows());
    for (auto j = block.rbegin(); j != block.rend(); ++j) {
        std::vector<std::size_t> starts(y.class_counts()[*j] + 1);
        for (std::size_t i = 0; i < y.rows(); ++i) ++starts[y(i, *j) + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const std::size_t i : order) next[starts[y(i, *j)]++] = i;
        order.swap(next);
    }
    return order;
}

}  // namespace

JointClasses JointClasses::load(ArchiveReader& archive, const Shape& shape) {
    JointClasses joint{archive.read_vector<std::size_t>(), archive.read_matrix<ClassId>(),
                       archive.read_vector<std::size_t>()};
    ArchiveReader::require(!joint.dimensions.empty() && joint.tuples.cols() == joint.dimensions.size() &&
                               joint.size() > 0 && joint.counts.size() == joint.size(),
                           "the class combinations");
    for (std::size_t at = 0; at < joint.dimensions.size(); ++at) {
        const std::size_t j = joint.dimensions[at];
        ArchiveReader::require(j < shape.dimensions(), "a block's dimension");
        for (std::size_t t = 0; t < joint.size(); ++t) {
            ArchiveReader::require(joint.tuples(t, at) < shape.class_counts[j], "a combination's class");
        }
    }
    return joint;
}

void JointClasses::save(ArchiveWriter& archive) const {
    archive.write_vector(dimensions);
    archive.write_matrix(tuples);
    archive.write_vector(counts);
}

JointLabels joint_labels(const Targets& y, Block block) {
    std::vector<ClassId> labels(y.rows());
    std::vector<ClassId> tuples;
    std::vector<std::size_t> counts;
    std::size_t previous = 0;
    for (const std::size_t i : sorted_rows(y, block)) {
        const auto differs = [&](std::size_t j) { return y(i, j) != y(previous, j); };
        if (counts.empty() || std::any_of(block.begin(), block.end(), differs)) {
            for (const std::size_t j : block) tuples.push_back(y(i, j));
            counts.push_back(0);
            previous = i;
        }
        ++counts.back();
        labels[i] = static_cast<ClassId>(counts.size() - 1);
    }
    auto table = Matrix<ClassId>::from_values(counts.size(), block.size(), std::move(tuples));
    return {{std::move(block), std::move(table), std::move(counts)}, std::move(labels)};
}

JointLabels plain_labels(const Targets& y, std::size_t dimension) {
    const std::size_t count = y.class_counts()[dimension];
    JointLabels result{{{dimension}, Matrix<ClassId>(count, 1), std::vector<std::size_t>(count)},
                       y.classes().column(dimension)};
    const std::span<ClassId> classes = result.classes.tuples.values();
    std::iota(classes.begin(), classes.end(), ClassId{0});
    for (const ClassId label : result.labels) ++result.classes.counts[label];
    return result;
}

std::vector<JointLabels> joint_labels_of_each(const Targets& y, std::span<const Block> blocks) {
    std::vector<JointLabels> result;
    result.reserve(blocks.size());
    for (const Block& block : blocks) result.push_back(joint_labels(y, block));
    return result;
}

std::vector<Block> single_blocks(std::size_t q) {
    std::vector<Block> blocks(q);
    for (std::size_t j = 0; j < q; ++j) blocks[j] = {j};
    return blocks;
}

}  // namespace mdcbench
