#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "baselines/parts/joint_classifier.hpp"
#include "core/numeric/neighbours.hpp"
#include "core/sfam/training_rows.hpp"

namespace mdcbench {

// SEEM, MDKNN and SIMM fit a classifier to each pair of dimensions. So each dimension is predicted once with
// each other dimension, its partner. These pair predictions are ordered by dimension and then by partner.

struct PairwiseOptions {
    std::size_t k = 10;
    SharedLearner learner;
};

[[nodiscard]] PairwiseOptions bind_pairwise(ParameterBinder& bind);

/// The pairs of q dimensions in lexicographic order. A lone dimension is a set by itself.
[[nodiscard]] std::vector<DimensionSet> all_pairs(std::size_t q);
/// How many pair predictions a dimension has.
[[nodiscard]] std::size_t partner_count(std::size_t q);

/// Throws InputError if this machine cannot hold the pairs' classifiers, with `inputs` inputs each,
/// and their predictions on the rows of `y`. Both grow with the square of the dimensions.
void require_memory_for_pairs(const Targets& y, std::size_t inputs);

/// Reads a classifier for each of all_pairs; `inputs` says how many inputs a pair's must have.
[[nodiscard]] JointClassifiers load_pairs(ArchiveReader& archive, const Learner& learner, const Shape& shape,
                                          const std::function<std::size_t(const DimensionSet&)>& inputs);

/// The class that each pair prediction gives to each row.
class PairPredictions {
public:
    PairPredictions(std::size_t q, std::size_t rows) : q_(q), classes_(q * partner_count(q), rows) {}

    /// Records a pair's two predictions, given its scores. Different pairs may be recorded at the same time.
    void record(const JointClassifier& pair, const Matrix<double>& scores);
    /// Records what each pair predicts for x.
    void record_all(const JointClassifiers& pairs, const Learner& learner, const Features& x,
                    Context& context);

    [[nodiscard]] std::size_t size() const { return classes_.rows(); }
    [[nodiscard]] ClassId operator()(std::size_t number, std::size_t row) const {
        return classes_(number, row);
    }

private:
    std::size_t q_;
    Matrix<ClassId> classes_;
};

/// Fits a classifier to each pair, and records its predictions for the training rows. They are in-sample, as
/// published, unless the learner memorises: then those would all be right, so out-of-fold predictions are
/// used.
[[nodiscard]] JointClassifiers learn_pairs(const Learner& learner, const Features& x, const Targets& y,
                                           std::span<const DimensionSet> pairs, Context& context,
                                           PairPredictions& predictions);

/// Which pair predictions are right on which training rows.
class PairAccuracy {
public:
    /// `predictions` are for the rows of `y`.
    PairAccuracy(const PairPredictions& predictions, const Targets& y);
    [[nodiscard]] static PairAccuracy load(ArchiveReader& archive, std::size_t rows, std::size_t q);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] std::size_t rows() const { return right_.rows(); }
    /// For each pair prediction of dimension j, on how many of the listed training rows it is right.
    void count_right(std::span<const std::uint32_t> rows, std::size_t j,
                     std::span<std::uint32_t> counts) const;

private:
    explicit PairAccuracy(Matrix<char> right) : right_(std::move(right)) {}

    Matrix<char> right_;  // training rows x predictions
};

/// The columns of neighbour_counts that belong to the dimensions of a set, and their number.
[[nodiscard]] Features counts_of_set(const Matrix<double>& counts, const DimensionSet& set,
                                     const ClassColumns& columns);
[[nodiscard]] std::size_t classes_of_set(const DimensionSet& set, const ClassColumns& columns);

/// The last step of MDKNN and SIMM. In each dimension a row takes the prediction of the pair that is right on
/// most of its neighbours; of equals, the one that is right on most training rows, and then the first.
class PairSelector {
public:
    /// pairs: a classifier for each of all_pairs. record: where they are right.
    PairSelector(Shape shape, PairAccuracy record, JointClassifiers pairs);

    [[nodiscard]] const JointClassifiers& pairs() const { return pairs_; }
    void save(ArchiveWriter& archive) const;

    /// inputs_of(p) gives what pair p's classifier sees of the rows that have these neighbours.
    [[nodiscard]] Prediction predict(const NeighbourLists& neighbours, ScoreKind kind,
                                     const std::function<Features(std::size_t)>& inputs_of) const;

private:
    /// n x q: the place of the pair prediction that each row follows in each dimension.
    [[nodiscard]] Matrix<std::size_t> choose_predictions(const NeighbourLists& neighbours) const;

    Shape shape_;
    PairAccuracy record_;
    JointClassifiers pairs_;
    Matrix<std::uint32_t> right_overall_;  // q x predictions per dimension
};

}  // namespace mdcbench
