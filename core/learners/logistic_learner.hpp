#pragma once

#include <cstddef>
#include <vector>

#include "core/learners/learner.hpp"

// One-vs-rest logistic regression, minimising
//     |w|^2 / 2 + cost * sum_i weight_i log(1 + exp(-y_i w.x_i))
// with a constant 1 appended to x, so that the bias is penalised (LIBLINEAR's -s 0 -B 1). The learner
// lasso has |w|_1 in place of |w|^2 / 2 (-s 6 -B 1).

namespace mdcbench {

struct LogisticLearnerOptions {
    double cost = 1;
    /// Stops at |gradient| <= tolerance * min(positives, negatives) / rows * |gradient at 0|.
    double tolerance = 1e-3;
    std::size_t max_iterations = 1000;
    /// The L1 penalty. The rule above then takes the 1-norm of the least subgradient.
    bool lasso = false;
};

/// A linear score for each class. Two classes score (-s, s), and a single class scores 0.
class LinearClassifier final : public Classifier {
public:
    /// weights: (inputs + 1) x K, with the biases in the last row.
    LinearClassifier(std::vector<ClassId> classes, Matrix<double> weights);

    [[nodiscard]] const Matrix<double>& weights() const { return weights_; }

    [[nodiscard]] Matrix<double> scores(const Features& x, const Matrix<double>& appended) const override;
    [[nodiscard]] Matrix<double> input_weights() const override;
    void save(ArchiveWriter& archive, const Classifier* previous) const override;

private:
    Matrix<double> weights_;
};

/// Its classifiers are LinearClassifiers. The binary problems of all tasks with the same rows share each pass
/// over the data. A problem that stops short of the tolerance leaves a warning.
[[nodiscard]] SharedLearner make_logistic_learner(const LogisticLearnerOptions& options = {});

}  // namespace mdcbench
