#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mdcbench/method.hpp"

// The base learner of BR, CP, ECC, ESC, SEEM and MDKNN: one-vs-rest logistic regression, minimising
//     |w|^2 / 2 + cost * sum_i log(1 + exp(-y_i w.x_i))
// with a constant 1 appended to x, so that the bias is penalised (LIBLINEAR's -s 0 -B 1).

namespace mdcbench {

struct LearnerOptions {
    double cost = 1;
    /// Stops at |gradient| <= tolerance * min(positives, negatives) / rows * |gradient at 0|.
    double tolerance = 1e-3;
    std::size_t max_iterations = 1000;
};

/// A linear score for each class that the training labels had.
class LinearClassifier {
public:
    /// classes: K rising labels. weights: (inputs + 1) x K, with the biases in the last row.
    LinearClassifier(std::vector<ClassId> classes, Matrix<double> weights);
    /// Checks that the classifier has `inputs` inputs and that its labels are below `class_count`.
    [[nodiscard]] static LinearClassifier load(ArchiveReader& archive, std::size_t inputs,
                                               std::size_t class_count);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] const std::vector<ClassId>& classes() const { return classes_; }
    [[nodiscard]] const Matrix<double>& weights() const { return weights_; }
    [[nodiscard]] std::size_t inputs() const { return weights_.rows() - 1; }

    /// n x K. The inputs are the columns of x, then as many leading columns of `appended` as are
    /// needed. Two classes score (-s, s), and a single class scores 0.
    [[nodiscard]] Matrix<double> scores(const Features& x, const Matrix<double>& appended = {}) const;
    /// The label with the best score in each row; ties go to the lower label.
    [[nodiscard]] std::vector<ClassId> predict(const Features& x, const Matrix<double>& appended = {}) const;

private:
    std::vector<ClassId> classes_;
    Matrix<double> weights_;
};

struct LearningTask {
    std::vector<ClassId> labels;  ///< one per row; they need not be consecutive
    std::size_t appended = 0;     ///< how many leading appended columns this task sees
};

/// Fits a classifier for each task, on x (n x d) and the task's share of `appended` (n x e, or empty).
/// All their binary problems share each pass over the data, so one call with many tasks (all
/// dimensions, all pairs, all links of a chain) is much faster than many calls. A problem that stops
/// short of the tolerance leaves a warning in `context`.
[[nodiscard]] std::vector<LinearClassifier> learn_all(const Features& x, const Matrix<double>& appended,
                                                      std::span<const LearningTask> tasks,
                                                      const LearnerOptions& options, Context& context);

/// learn_all for a single task on x alone.
[[nodiscard]] LinearClassifier learn(const Features& x, std::vector<ClassId> labels,
                                     const LearnerOptions& options, Context& context);

}  // namespace mdcbench
