#include "core/learners/learner.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/numeric/logistic/one_vs_rest.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {

LinearClassifier::LinearClassifier(std::vector<ClassId> classes, Matrix<double> weights)
    : classes_(std::move(classes)), weights_(std::move(weights)) {}

LinearClassifier LinearClassifier::load(ArchiveReader& archive, std::size_t inputs, std::size_t class_count) {
    std::vector<ClassId> classes = archive.read_vector<ClassId>();
    Matrix<double> weights = archive.read_matrix<double>();
    ArchiveReader::require(
        !classes.empty() && classes.back() < class_count &&
            std::adjacent_find(classes.begin(), classes.end(), std::greater_equal<>()) == classes.end(),
        "a classifier's classes");
    ArchiveReader::require(
        weights.rows() > 0 && weights.rows() - 1 == inputs && weights.cols() == classes.size(),
        "a classifier's weights");
    return {std::move(classes), std::move(weights)};
}

void LinearClassifier::save(ArchiveWriter& archive) const {
    archive.write_vector(classes_);
    archive.write_matrix(weights_);
}

Matrix<double> LinearClassifier::scores(const Features& x, const Matrix<double>& appended) const {
    return linear_scores(x, appended, weights_);
}

std::vector<ClassId> LinearClassifier::predict(const Features& x, const Matrix<double>& appended) const {
    const Matrix<double> all = scores(x, appended);
    std::vector<ClassId> labels(x.rows());
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = classes_[argmax(all.row(i))];
    return labels;
}

std::vector<LinearClassifier> learn_all(const Features& x, const Matrix<double>& appended,
                                        std::span<const LearningTask> tasks, const LearnerOptions& options,
                                        Context& context) {
    std::vector<LogisticProblem> problems;
    std::vector<OneVsRest> splits;
    for (const LearningTask& task : tasks) {
        if (x.rows() == 0 || task.labels.size() != x.rows() || task.appended > appended.cols() ||
            (appended.cols() > 0 && appended.rows() != x.rows())) {
            throw std::invalid_argument("a learning task does not fit its data");
        }
        splits.emplace_back(task.labels, LogisticProblem{.ridge_columns = x.cols() + task.appended},
                            problems);
    }
    const LogisticOptions logistic{.ridge = 1 / options.cost,
                                   .bias_ridge = 1 / options.cost,
                                   .rule = StoppingRule::relative_gradient,
                                   .tolerance = options.tolerance,
                                   .max_iterations = options.max_iterations};
    const std::vector<LogisticFit> fits = fit_logistic(x, appended, problems, logistic);
    warn_if_unsolved(fits, "logistic regression", logistic, context);

    std::vector<LinearClassifier> classifiers;
    for (std::size_t t = 0; t < tasks.size(); ++t) {
        Matrix<double> weights(x.cols() + tasks[t].appended + 1, splits[t].classes().size());
        splits[t].collect(fits, weights, 0);
        classifiers.emplace_back(splits[t].classes(), std::move(weights));
    }
    return classifiers;
}

LinearClassifier learn(const Features& x, std::vector<ClassId> labels, const LearnerOptions& options,
                       Context& context) {
    const LearningTask task{.labels = std::move(labels)};
    return std::move(learn_all(x, {}, {&task, 1}, options, context).front());
}

}  // namespace mdcbench
