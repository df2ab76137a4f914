#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "baselines/parts/joint_classes.hpp"
#include "core/learners/learner.hpp"

namespace mdcbench {

/// The base learner, fitted to the joint classes of a block.
struct BlockClassifier {
    JointClasses joint;
    LinearClassifier classifier;

    [[nodiscard]] static BlockClassifier load(ArchiveReader& archive, const Shape& shape, std::size_t inputs);
    void save(ArchiveWriter& archive) const;

    /// Writes one row's prediction for the dimension joint.dimensions[at], given the row's scores from
    /// `classifier`. A class scores as its best combination does, so the predicted one scores highest.
    /// class_scores: one per class of that dimension, from blank_decisions.
    [[nodiscard]] ClassId decode(std::span<const double> scores, std::size_t at,
                                 std::span<double> class_scores) const;
};

/// One classifier for each of `targets`, from one call of the base learner. `appended_counts` says how
/// many columns of `appended` each sees; without it they see none.
[[nodiscard]] std::vector<BlockClassifier> learn_blocks(const Features& x, std::vector<JointLabels> targets,
                                                        const LearnerOptions& options, Context& context,
                                                        const Matrix<double>& appended = {},
                                                        std::span<const std::size_t> appended_counts = {});

/// The inputs of a block's classifier for the rows at hand.
using BlockInputs = std::function<Features(const Block&)>;

/// One classifier for each block, each on inputs of its own.
[[nodiscard]] std::vector<BlockClassifier> learn_blocks_apart(const BlockInputs& inputs, const Targets& y,
                                                              std::span<const Block> blocks,
                                                              const LearnerOptions& options,
                                                              Context& context);

/// Throws the error for a damaged model unless each dimension is in exactly one of the blocks.
void require_partition(std::span<const BlockClassifier> blocks, const Shape& shape);

/// A prediction of decision scores that are all -infinity, as those of absent classes must stay.
[[nodiscard]] Prediction blank_decisions(std::size_t rows, const Shape& shape);

/// Gives each class the mean feature weights of the joint classes that contain it, weighted by their
/// training rows. If a block has several dimensions, each dimension's weights are then centred over its
/// classes. The first inputs of each classifier must be the features.
[[nodiscard]] Explanation explain_blocks(std::span<const BlockClassifier> blocks, const Shape& shape,
                                         std::string summary);

}  // namespace mdcbench
