#include "baselines/parts/block_classifier.hpp"

#include <algorithm>
#include <limits>

#include "baselines/parts/dense.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

/// Adds the block's feature weights to the rows of `sums` that stand for its classes.
void add_weights(const BlockClassifier& block, const std::vector<std::size_t>& offsets, Matrix<double>& sums,
                 std::vector<double>& totals) {
    const std::vector<ClassId>& labels = block.classifier.classes();
    for (std::size_t c = 0; c < labels.size(); ++c) {
        const auto rows = static_cast<double>(block.joint.counts[labels[c]]);
        const std::vector<double> weights = block.classifier.weights().column(c);
        for (std::size_t at = 0; at < block.joint.dimensions.size(); ++at) {
            const std::size_t to = offsets[block.joint.dimensions[at]] + block.joint.tuples(labels[c], at);
            totals[to] += rows;
            for (std::size_t f = 0; f < sums.cols(); ++f) sums(to, f) += rows * weights[f];
        }
    }
}

/// One-vs-rest weights of combinations have a large part in common, which favours no class.
void centre_rows(Matrix<double>& weights, std::span<const std::size_t> rows) {
    const std::vector<double> sums = column_sums(weights.select_rows(rows));
    for (const std::size_t at : rows)
        add_scaled(weights.row(at), -1 / static_cast<double>(rows.size()), sums);
}

}  // namespace

BlockClassifier BlockClassifier::load(ArchiveReader& archive, const Shape& shape, std::size_t inputs) {
    JointClasses joint = JointClasses::load(archive, shape);
    LinearClassifier classifier = LinearClassifier::load(archive, inputs, joint.size());
    return {std::move(joint), std::move(classifier)};
}

void BlockClassifier::save(ArchiveWriter& archive) const {
    joint.save(archive);
    classifier.save(archive);
}

ClassId BlockClassifier::decode(std::span<const double> scores, std::size_t at,
                                std::span<double> class_scores) const {
    const std::vector<ClassId>& labels = classifier.classes();
    for (std::size_t c = 0; c < labels.size(); ++c) {
        double& best = class_scores[joint.tuples(labels[c], at)];
        best = std::max(best, scores[c]);
    }
    return joint.tuples(labels[argmax(scores)], at);
}

std::vector<BlockClassifier> learn_blocks(const Features& x, std::vector<JointLabels> targets,
                                          const LearnerOptions& options, Context& context,
                                          const Matrix<double>& appended,
                                          std::span<const std::size_t> appended_counts) {
    std::vector<LearningTask> tasks(targets.size());
    std::size_t classes = 0;
    for (std::size_t b = 0; b < targets.size(); ++b) {
        classes += targets[b].classes.size();
        tasks[b] = {std::move(targets[b].labels), appended_counts.empty() ? 0 : appended_counts[b]};
    }
    require_memory(static_cast<double>(classes) * static_cast<double>(x.cols() * sizeof(double)),
                   "a weight per feature for " + std::to_string(classes) + " classes or class combinations");
    std::vector<LinearClassifier> classifiers = learn_all(x, appended, tasks, options, context);
    std::vector<BlockClassifier> blocks;
    blocks.reserve(targets.size());
    for (std::size_t b = 0; b < targets.size(); ++b) {
        blocks.push_back({std::move(targets[b].classes), std::move(classifiers[b])});
    }
    return blocks;
}

std::vector<BlockClassifier> learn_blocks_apart(const BlockInputs& inputs, const Targets& y,
                                                std::span<const Block> blocks, const LearnerOptions& options,
                                                Context& context) {
    std::vector<std::vector<BlockClassifier>> singles(blocks.size());
    parallel_for(blocks.size(), [&](std::size_t b) {
        singles[b] = learn_blocks(inputs(blocks[b]), {joint_labels(y, blocks[b])}, options, context);
    });
    std::vector<BlockClassifier> all;
    all.reserve(blocks.size());
    for (std::vector<BlockClassifier>& single : singles) all.push_back(std::move(single.front()));
    return all;
}

void require_partition(std::span<const BlockClassifier> blocks, const Shape& shape) {
    std::vector<std::size_t> uses(shape.dimensions());
    for (const BlockClassifier& block : blocks) {
        for (const std::size_t j : block.joint.dimensions) ++uses[j];
    }
    ArchiveReader::require(uses == std::vector<std::size_t>(uses.size(), 1), "the blocks of dimensions");
}

Prediction blank_decisions(std::size_t rows, const Shape& shape) {
    return {Matrix<ClassId>(rows, shape.dimensions()),
            Matrix<double>(rows, shape.score_offsets().back(), -std::numeric_limits<double>::infinity()),
            ScoreKind::decision};
}

Explanation explain_blocks(std::span<const BlockClassifier> blocks, const Shape& shape, std::string summary) {
    const std::vector<std::size_t> offsets = shape.score_offsets();
    Matrix<double> sums(offsets.back(), shape.features);
    std::vector<double> totals(offsets.back());
    for (const BlockClassifier& block : blocks) add_weights(block, offsets, sums, totals);

    Explanation explanation{.summary = std::move(summary)};
    const bool combined = std::any_of(blocks.begin(), blocks.end(), [](const BlockClassifier& block) {
        return block.joint.dimensions.size() > 1;
    });
    std::vector<std::size_t> present;
    for (std::size_t j = 0; j < shape.dimensions(); ++j) {
        const std::size_t first = present.size();
        for (std::size_t at = offsets[j]; at < offsets[j + 1]; ++at) {
            if (totals[at] == 0) continue;
            for (double& sum : sums.row(at)) sum /= totals[at];
            present.push_back(at);
            explanation.classes.push_back({j, static_cast<ClassId>(at - offsets[j])});
        }
        if (combined) centre_rows(sums, std::span(present).subspan(first));
    }
    explanation.feature_weights = sums.select_rows(present);
    return explanation;
}

}  // namespace mdcbench
