#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/learners/learner.hpp"
#include "core/numeric/gram/points.hpp"

namespace mdcbench {

/// The support vectors of one SVM or of several.
struct SupportVectors {
    explicit SupportVectors(Features vectors) : rows(std::move(vectors)) {}

    Features rows;
    std::vector<double> centre = centre_of(rows);
    Points<double> points{rows, centre};
};

/// A classifier for each pair of classes, in the order of one_vs_one.hpp. Its decision value for x is
///     bias + sum_s coefficient_s k(x, s)
/// over the support vectors s, where k is exp(-gamma |x - s|^2), or -|x - s|^2 / 2 if gamma is 0. Since the
/// coefficients sum to 0, the latter is linear in x.
struct PairwiseSvms {
    std::shared_ptr<const SupportVectors> support;
    Features coefficients;  ///< pairs x support vectors, sparse
    std::vector<double> biases;
    double gamma = 0;
};

class SvmClassifier final : public Classifier {
public:
    SvmClassifier(std::vector<ClassId> classes, PairwiseSvms svms)
        : Classifier(std::move(classes), svms.support->rows.cols()), svms_(std::move(svms)) {}

    /// usual_gamma: what the parameters give. It tells the kernel, and serves the files that hold no gamma.
    [[nodiscard]] static std::shared_ptr<const Classifier> load(ArchiveReader& archive,
                                                                const ClassifierShape& shape,
                                                                const Classifier* previous,
                                                                double usual_gamma);
    void save(ArchiveWriter& archive, const Classifier* previous) const override;

    [[nodiscard]] const PairwiseSvms& svms() const { return svms_; }

    [[nodiscard]] Matrix<double> scores(const Features& x, const Matrix<double>& appended) const override;
    /// The scores of classifiers with the same support vectors and gamma, from one kernel.
    [[nodiscard]] static std::vector<Matrix<double>> scores_of_each(
        std::span<const SvmClassifier* const> classifiers, const Features& x);
    /// With the linear kernel, each class's mean over its pairs of the weights that speak for it.
    [[nodiscard]] Matrix<double> input_weights() const override;

private:
    PairwiseSvms svms_;
};

}  // namespace mdcbench
