#include "baselines/parts/joint_classes.hpp"

#include <algorithm>
#include <numeric>

#include "core/support/lists.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

/// The rows in lexicographic order of their classes in `set`, by a radix sort.
std::vector<std::size_t> sorted_rows(const Targets& y, const DimensionSet& set) {
    std::vector<std::size_t> order = all_rows(y.rows());
    std::vector<std::size_t> next(y.rows());
    for (auto j = set.rbegin(); j != set.rend(); ++j) {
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
        ArchiveReader::require(j < shape.dimensions(), "a set's dimension");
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

JointLabels joint_labels(const Targets& y, DimensionSet set) {
    std::vector<ClassId> labels(y.rows());
    std::vector<ClassId> tuples;
    std::vector<std::size_t> counts;
    std::size_t previous = 0;
    for (const std::size_t i : sorted_rows(y, set)) {
        const auto differs = [&](std::size_t j) { return y(i, j) != y(previous, j); };
        if (counts.empty() || std::ranges::any_of(set, differs)) {
            for (const std::size_t j : set) tuples.push_back(y(i, j));
            counts.push_back(0);
            previous = i;
        }
        ++counts.back();
        labels[i] = static_cast<ClassId>(counts.size() - 1);
    }
    auto table = Matrix<ClassId>::from_values(counts.size(), set.size(), std::move(tuples));
    return {{std::move(set), std::move(table), std::move(counts)}, std::move(labels)};
}

JointLabels plain_labels(const Targets& y, std::size_t dimension) {
    std::vector<ClassId> labels = y.classes().column(dimension);
    std::vector<std::size_t> counts(y.class_counts()[dimension]);
    for (const ClassId label : labels) ++counts[label];
    Matrix<ClassId> tuples(counts.size(), 1);
    std::iota(tuples.values().begin(), tuples.values().end(), ClassId{0});
    return {{{dimension}, std::move(tuples), std::move(counts)}, std::move(labels)};
}

std::vector<JointLabels> joint_labels_of_each(const Targets& y, std::span<const DimensionSet> sets) {
    return mapped(sets, [&](const DimensionSet& set) { return joint_labels(y, set); });
}

std::vector<JointLabels> plain_labels_of(const Targets& y, std::span<const std::size_t> dimensions) {
    return mapped(dimensions, [&](std::size_t j) { return plain_labels(y, j); });
}

std::vector<JointLabels> plain_labels_of_each(const Targets& y) {
    return plain_labels_of(y, all_rows(y.dimensions()));
}

}  // namespace mdcbench
