#include "baselines/parts/joint_classifier.hpp"

#include <algorithm>
#include <limits>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

/// Adds the classifier's feature weights to the rows of `sums` that stand for its classes.
void add_weights(const JointClassifier& one, const std::vector<std::size_t>& offsets, Matrix<double>& sums,
                 std::vector<double>& totals) {
    const std::vector<ClassId>& labels = one.classifier->classes();
    const Matrix<double> weights = one.classifier->input_weights();
    for (std::size_t c = 0; c < labels.size(); ++c) {
        const auto rows = static_cast<double>(one.joint.counts[labels[c]]);
        for (std::size_t at = 0; at < one.joint.dimensions.size(); ++at) {
            const std::size_t to = offsets[one.joint.dimensions[at]] + one.joint.tuples(labels[c], at);
            totals[to] += rows;
            add_scaled(sums.row(to), rows, weights.row(c));
        }
    }
}

/// One-vs-rest weights of combinations have a large part in common, which favours no class.
void centre_rows(Matrix<double>& weights, std::span<const std::size_t> rows) {
    const std::vector<double> sums = column_sums(weights.select_rows(rows));
    for (const std::size_t at : rows)
        add_scaled(weights.row(at), -1 / static_cast<double>(rows.size()), sums);
}

/// An importance belongs to a dimension, so no class of it may seem to differ from another.
void level_rows(Matrix<double>& weights, std::span<const std::size_t> rows) {
    const std::vector<double> sums = column_sums(weights.select_rows(rows));
    for (const std::size_t at : rows) {
        for (std::size_t f = 0; f < sums.size(); ++f)
            weights(at, f) = sums[f] / static_cast<double>(rows.size());
    }
}

std::string sentence_of(const Summary& summary, InputWeights weights) {
    if (weights == InputWeights::none) return summary.how + "; the features have no weights.";
    if (weights == InputWeights::importances) {
        return summary.how + "; a feature's weight is its share of what the splits gained.";
    }
    return summary.how + (summary.linear_weights.empty() ? "" : "; ") + summary.linear_weights + ".";
}

}  // namespace

void JointClassifier::decode(const Matrix<double>& scores, std::size_t i, std::size_t at,
                             std::span<const std::size_t> offsets, Prediction& prediction) const {
    const std::size_t j = joint.dimensions[at];
    const std::vector<ClassId>& labels = classifier->classes();
    for (std::size_t c = 0; c < labels.size(); ++c) {
        double& score = prediction.scores(i, offsets[j] + joint.tuples(labels[c], at));
        score = prediction.kind == ScoreKind::decision ? std::max(score, scores(i, c))
                                                       : std::min(score + scores(i, c), 1.0);
    }
    prediction.classes(i, j) = joint.tuples(labels[argmax(scores.row(i))], at);
}

void JointClassifier::decode_all(const Matrix<double>& scores, const Shape& shape,
                                 Prediction& prediction) const {
    const std::vector<std::size_t> offsets = shape.score_offsets();
    for (std::size_t i = 0; i < scores.rows(); ++i) {
        for (std::size_t at = 0; at < joint.dimensions.size(); ++at)
            decode(scores, i, at, offsets, prediction);
    }
}

TaskBatch joint_batch(const Features& x, const Targets& y, std::span<const JointLabels> targets,
                      TaskRows rows) {
    TaskBatch batch{x, y};
    Matrix<ClassId> labels(y.rows(), targets.size());
    std::vector<std::size_t> counts;
    for (std::size_t t = 0; t < targets.size(); ++t) {
        const std::vector<ClassId>& own = targets[t].labels;
        for (std::size_t i = 0; i < own.size(); ++i) labels(rows ? (*rows)[i] : i, t) = own[i];
        counts.push_back(targets[t].classes.size());
        batch.tasks.push_back({.target = t, .rows = rows});
    }
    // Keeping y itself where nothing differs lets the learner share its work with other methods.
    if (counts != y.class_counts() || labels != y.classes()) {
        batch.y = {std::move(labels), std::move(counts), {}, y.metadata()};
    }
    return batch;
}

JointClassifiers with_joint_classes(std::vector<JointLabels> targets, const Classifiers& classifiers) {
    JointClassifiers list;
    for (std::size_t t = 0; t < targets.size(); ++t)
        list.push_back({std::move(targets[t].classes), classifiers[t]});
    return list;
}

JointClassifiers learn_joint(const Learner& learner, const Features& x, const Targets& y,
                             std::vector<JointLabels> targets, Context& context, TaskRows rows) {
    const Classifiers classifiers = learner.fit(joint_batch(x, y, targets, rows), context);
    return with_joint_classes(std::move(targets), classifiers);
}

Classifiers classifiers_of(const JointClassifiers& list) {
    return mapped(list, &JointClassifier::classifier);
}

void save_each(ArchiveWriter& archive, const JointClassifiers& list) {
    const Classifier* previous = nullptr;
    for (const JointClassifier& one : list) {
        one.joint.save(archive);
        one.classifier->save(archive, previous);
        previous = one.classifier.get();
    }
}

JointClassifier load_joint(ArchiveReader& archive, const Learner& learner, const Shape& shape,
                           std::size_t inputs, const JointClassifiers& earlier) {
    JointClasses joint = JointClasses::load(archive, shape);
    auto classifier = learner.load(archive, {inputs, joint.size()},
                                   earlier.empty() ? nullptr : earlier.back().classifier.get());
    return {std::move(joint), std::move(classifier)};
}

void require_partition(const JointClassifiers& list, const Shape& shape) {
    std::vector<std::size_t> uses(shape.dimensions());
    for (const JointClassifier& one : list) {
        for (const std::size_t j : one.joint.dimensions) ++uses[j];
    }
    ArchiveReader::require(uses == std::vector<std::size_t>(uses.size(), 1), "the sets of dimensions");
}

Prediction blank_prediction(std::size_t rows, const Shape& shape, ScoreKind kind) {
    const double absent = kind == ScoreKind::decision ? -std::numeric_limits<double>::infinity() : 0;
    return {Matrix<ClassId>(rows, shape.dimensions()),
            Matrix<double>(rows, shape.score_offsets().back(), absent), kind};
}

Prediction predict_independently(const JointClassifiers& list, const Learner& learner, const Features& x,
                                 const Shape& shape, Context& context) {
    Prediction prediction = blank_prediction(x.rows(), shape, learner.traits().scores);
    learner.score_each(classifiers_of(list), x, context, [&](std::size_t t, const Matrix<double>& scores) {
        list[t].decode_all(scores, shape, prediction);
    });
    return prediction;
}

Explanation explain_joint(const JointClassifiers& list, const Learner& learner, const Shape& shape,
                          const Summary& summary) {
    const InputWeights kind = learner.traits().weights;
    Explanation explanation{.summary = sentence_of(summary, kind)};
    if (kind == InputWeights::none) return explanation;

    const std::vector<std::size_t> offsets = shape.score_offsets();
    Matrix<double> sums(offsets.back(), shape.features);
    std::vector<double> totals(offsets.back());
    for (const JointClassifier& one : list) add_weights(one, offsets, sums, totals);

    const bool combined =
        std::ranges::any_of(list, [](const JointClassifier& one) { return one.joint.dimensions.size() > 1; });
    std::vector<std::size_t> present;
    for (std::size_t j = 0; j < shape.dimensions(); ++j) {
        const std::size_t first = present.size();
        for (std::size_t at = offsets[j]; at < offsets[j + 1]; ++at) {
            if (totals[at] == 0) continue;
            for (double& sum : sums.row(at)) sum /= totals[at];
            present.push_back(at);
            explanation.classes.push_back({j, static_cast<ClassId>(at - offsets[j])});
        }
        const std::span<const std::size_t> own = std::span(present).subspan(first);
        if (kind == InputWeights::importances) level_rows(sums, own);
        if (kind == InputWeights::linear && combined) centre_rows(sums, own);
    }
    explanation.feature_weights = sums.select_rows(present);
    return explanation;
}

}  // namespace mdcbench
