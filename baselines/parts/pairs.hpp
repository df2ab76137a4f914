#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "baselines/parts/joint_classifier.hpp"

namespace mdcbench {

// SEEM, MDKNN and SIMM fit a classifier to each pair of dimensions. That gives a dimension one opinion from
// each of its partners, in rising order of the partner.

struct PairwiseOptions {
    std::size_t k = 10;
    SharedLearner learner = default_learner();
};

[[nodiscard]] PairwiseOptions bind_pairwise(ParameterBinder& bind);

/// The pairs of q dimensions in lexicographic order. A lone dimension is a set by itself.
[[nodiscard]] std::vector<DimensionSet> all_pairs(std::size_t q);
[[nodiscard]] std::size_t opinions_per_dimension(std::size_t q);
/// Numbers all opinions, by dimension and then by partner: this is the one of `pair` on pair[at].
[[nodiscard]] std::size_t opinion_number(const DimensionSet& pair, std::size_t at, std::size_t q);

/// Throws InputError if this machine cannot hold the pairs' classifiers, with `inputs` inputs each,
/// and their opinions on the rows of `y`. Both grow with the square of the dimensions.
void require_memory_for_pairs(const Targets& y, std::size_t inputs);

/// Reads a classifier for each of all_pairs; `inputs` says how many inputs a pair's must have.
[[nodiscard]] JointClassifiers load_pairs(ArchiveReader& archive, const Learner& learner, const Shape& shape,
                                          const std::function<std::size_t(const DimensionSet&)>& inputs);

/// The class that each opinion gives to each row.
class Opinions {
public:
    Opinions(std::size_t q, std::size_t rows) : q_(q), classes_(q * opinions_per_dimension(q), rows) {}

    /// Notes a pair's two opinions, given its scores. Different pairs may be noted at the same time.
    void note(const JointClassifier& pair, const Matrix<double>& scores);
    /// Notes the opinions of each pair on x.
    void ask(const JointClassifiers& pairs, const Learner& learner, const Features& x, Context& context);

    [[nodiscard]] std::size_t size() const { return classes_.rows(); }
    [[nodiscard]] ClassId operator()(std::size_t opinion, std::size_t row) const {
        return classes_(opinion, row);
    }

private:
    std::size_t q_;
    Matrix<ClassId> classes_;
};

/// Fits a classifier to each pair, and notes its opinions on the training rows. They are in-sample, as
/// published, unless the learner memorises: then those would all be right, and honest ones take their place.
[[nodiscard]] JointClassifiers learn_pairs(const Learner& learner, const Features& x, const Targets& y,
                                           std::span<const DimensionSet> pairs, Context& context,
                                           Opinions& opinions);

/// Which opinions are right on which training rows.
class TrackRecord {
public:
    /// opinions: on the rows of `y`.
    TrackRecord(const Opinions& opinions, const Targets& y);
    [[nodiscard]] static TrackRecord load(ArchiveReader& archive, std::size_t rows, std::size_t q);
    void save(ArchiveWriter& archive) const;

    /// For each opinion on dimension j, on how many of the listed training rows it is right.
    void count_right(std::span<const std::uint32_t> rows, std::size_t j,
                     std::span<std::uint32_t> counts) const;

private:
    explicit TrackRecord(Matrix<char> right) : right_(std::move(right)) {}

    Matrix<char> right_;  // training rows x opinions
};

}  // namespace mdcbench
