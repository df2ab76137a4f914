#include "baselines/pairwise/pairs.hpp"

#include <algorithm>

#include "core/numeric/sparse.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"

namespace mdcbench {
namespace {

/// The place among the pair predictions of what the classifier of `pair` predicts for the dimension pair[at].
std::size_t prediction_number(const DimensionSet& pair, std::size_t at, std::size_t q) {
    if (q == 1) return 0;
    return pair[at] * (q - 1) + (at == 0 ? pair[1] - 1 : pair[0]);
}

}  // namespace

PairwiseOptions bind_pairwise(ParameterBinder& bind) {
    PairwiseOptions options;
    bind.integer("k", options.k, Range::at_least(1), "nearest training rows");
    options.learner = bind_learner(bind);
    bind.scores(options.learner->traits().scores);
    return options;
}

std::vector<DimensionSet> all_pairs(std::size_t q) {
    if (q == 1) return {DimensionSet{0}};
    std::vector<DimensionSet> pairs;
    for (std::size_t r = 0; r < q; ++r) {
        for (std::size_t s = r + 1; s < q; ++s) pairs.push_back({r, s});
    }
    return pairs;
}

std::size_t partner_count(std::size_t q) {
    return q == 1 ? 1 : q - 1;
}

void require_memory_for_pairs(const Targets& y, std::size_t inputs) {
    const std::size_t q = y.dimensions();
    const std::size_t per_prediction =
        y.rows() * (2 * sizeof(ClassId) + sizeof(char)) + inputs * sizeof(double);
    require_memory(static_cast<double>(q * partner_count(q)) * static_cast<double>(per_prediction),
                   "a classifier for every pair of " + std::to_string(q) + " targets");
}

JointClassifiers load_pairs(ArchiveReader& archive, const Learner& learner, const Shape& shape,
                            const std::function<std::size_t(const DimensionSet&)>& inputs) {
    JointClassifiers pairs;
    for (const DimensionSet& pair : all_pairs(shape.dimensions())) {
        pairs.push_back(load_joint(archive, learner, shape, inputs(pair), pairs));
        ArchiveReader::require(pairs.back().joint.dimensions == pair, "the pairs of dimensions");
    }
    return pairs;
}

void PairPredictions::record(const JointClassifier& pair, const Matrix<double>& scores) {
    const std::vector<ClassId> labels = pair.classifier->best_labels(scores);
    for (std::size_t at = 0; at < pair.joint.dimensions.size(); ++at) {
        const std::span<ClassId> predicted = classes_.row(prediction_number(pair.joint.dimensions, at, q_));
        for (std::size_t i = 0; i < labels.size(); ++i) predicted[i] = pair.joint.tuples(labels[i], at);
    }
}

void PairPredictions::record_all(const JointClassifiers& pairs, const Learner& learner, const Features& x,
                                 Context& context) {
    learner.score_each(classifiers_of(pairs), x, context,
                       [&](std::size_t p, const Matrix<double>& scores) { record(pairs[p], scores); });
}

JointClassifiers learn_pairs(const Learner& learner, const Features& x, const Targets& y,
                             std::span<const DimensionSet> pairs, Context& context,
                             PairPredictions& predictions) {
    std::vector<JointLabels> targets = joint_labels_of_each(y, pairs);
    if (!learner.traits().memorises) {
        JointClassifiers list = learn_joint(learner, x, y, std::move(targets), context);
        predictions.record_all(list, learner, x, context);
        return list;
    }
    const OutOfFoldFit fit = learner.fit_out_of_fold(joint_batch(x, y, targets), context);
    JointClassifiers list = with_joint_classes(std::move(targets), fit.classifiers);
    for (std::size_t p = 0; p < list.size(); ++p) predictions.record(list[p], fit.scores[p]);
    return list;
}

PairAccuracy::PairAccuracy(const PairPredictions& predictions, const Targets& y)
    : right_(y.rows(), predictions.size()) {
    const std::size_t each = partner_count(y.dimensions());
    for (std::size_t o = 0; o < predictions.size(); ++o) {
        const std::vector<ClassId> truth = y.classes().column(o / each);
        for (std::size_t i = 0; i < truth.size(); ++i) right_(i, o) = predictions(o, i) == truth[i] ? 1 : 0;
    }
}

PairAccuracy PairAccuracy::load(ArchiveReader& archive, std::size_t rows, std::size_t q) {
    const std::string bytes = archive.read_text();
    const std::size_t predictions = q * partner_count(q);
    ArchiveReader::require(bytes.size() % predictions == 0 && bytes.size() / predictions == rows,
                           "the record of the pairs' predictions");
    return PairAccuracy(Matrix<char>::from_values(rows, predictions, {bytes.begin(), bytes.end()}));
}

void PairAccuracy::save(ArchiveWriter& archive) const {
    archive.write_text({right_.values().data(), right_.values().size()});
}

void PairAccuracy::count_right(std::span<const std::uint32_t> rows, std::size_t j,
                               std::span<std::uint32_t> counts) const {
    std::ranges::fill(counts, 0);
    for (const std::uint32_t i : rows) {
        const std::span<const char> right = right_.row(i).subspan(j * counts.size());
        for (std::size_t o = 0; o < counts.size(); ++o) counts[o] += right[o] != 0 ? 1U : 0U;
    }
}

Features counts_of_set(const Matrix<double>& counts, const DimensionSet& set, const ClassColumns& columns) {
    Matrix<double> inputs(counts.rows(), classes_of_set(set, columns));
    auto to = inputs.values().begin();
    for (std::size_t i = 0; i < counts.rows(); ++i) {
        for (const std::size_t j : set) to = std::copy_n(&counts(i, columns.first(j)), columns.count(j), to);
    }
    return Features(std::move(inputs));
}

std::size_t classes_of_set(const DimensionSet& set, const ClassColumns& columns) {
    std::size_t width = 0;
    for (const std::size_t j : set) width += columns.count(j);
    return width;
}

PairSelector::PairSelector(Shape shape, PairAccuracy record, JointClassifiers pairs)
    : shape_(std::move(shape)),
      record_(std::move(record)),
      pairs_(std::move(pairs)),
      right_overall_(shape_.dimensions(), partner_count(shape_.dimensions())) {
    const std::vector<std::uint32_t> all = all_row_ids(record_.rows());
    for (std::size_t j = 0; j < shape_.dimensions(); ++j) record_.count_right(all, j, right_overall_.row(j));
}

void PairSelector::save(ArchiveWriter& archive) const {
    record_.save(archive);
    save_each(archive, pairs_);
}

Matrix<std::size_t> PairSelector::choose_predictions(const NeighbourLists& neighbours) const {
    Matrix<std::size_t> chosen(neighbours.rows(), shape_.dimensions());
    std::vector<std::uint32_t> right(right_overall_.cols());
    for (std::size_t i = 0; i < chosen.rows(); ++i) {
        for (std::size_t j = 0; j < chosen.cols(); ++j) {
            record_.count_right(neighbours.row(i), j, right);
            const auto merit = [&](std::size_t o) { return std::pair(right[o], right_overall_(j, o)); };
            std::size_t best = 0;
            for (std::size_t o = 1; o < right.size(); ++o) best = merit(o) > merit(best) ? o : best;
            chosen(i, j) = j * right.size() + best;
        }
    }
    return chosen;
}

Prediction PairSelector::predict(const NeighbourLists& neighbours, ScoreKind kind,
                                 const std::function<Features(std::size_t)>& inputs_of) const {
    const Matrix<std::size_t> chosen = choose_predictions(neighbours);
    const std::vector<std::size_t> offsets = shape_.score_offsets();
    Prediction prediction = blank_prediction(chosen.rows(), shape_, kind);
    parallel_for(pairs_.size(), [&](std::size_t p) {
        const DimensionSet& pair = pairs_[p].joint.dimensions;
        const Matrix<double> scores = pairs_[p].classifier->scores(inputs_of(p), {});
        for (std::size_t at = 0; at < pair.size(); ++at) {
            const std::size_t number = prediction_number(pair, at, chosen.cols());
            for (std::size_t i = 0; i < chosen.rows(); ++i) {
                if (chosen(i, pair[at]) == number) pairs_[p].decode(scores, i, at, offsets, prediction);
            }
        }
    });
    return prediction;
}

}  // namespace mdcbench
