#include "core/learners/logistic_learner.hpp"

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/logistic/one_vs_rest.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

void require_memory_for_weights(const TaskBatch& batch) {
    std::size_t classes = 0;
    for (const LearningTask& task : batch.tasks) classes += batch.y.class_counts()[task.target];
    require_memory(static_cast<double>(classes) * static_cast<double>(batch.x.cols() * sizeof(double)),
                   "a weight per feature for " + std::to_string(classes) + " classes or class combinations");
}

LogisticOptions solver_options(const LogisticLearnerOptions& options) {
    LogisticOptions solver{.ridge = 1 / options.cost,
                           .bias_ridge = 1 / options.cost,
                           .tolerance = options.tolerance,
                           .max_iterations = options.max_iterations};
    if (!options.lasso) return solver;
    // The solver's own bias cannot take an L1 penalty, so a column of ones takes its place.
    solver.bias_ridge = without_bias;
    solver.lasso = 1 / options.cost;
    solver.rule = StoppingRule::relative_subgradient;
    return solver;
}

/// Adds the weights of a column of ones to the biases, and leaves that column out.
Matrix<double> without_ones(const Matrix<double>& weights, std::size_t ones) {
    std::vector<std::size_t> others = all_rows(weights.rows());
    std::erase(others, ones);
    Matrix<double> shorter = weights.select_rows(others);
    add_scaled(shorter.row(shorter.rows() - 1), 1, weights.row(ones));
    return shorter;
}

class LogisticLearner final : public Learner {
public:
    explicit LogisticLearner(const LogisticLearnerOptions& options)
        : Learner({.description =
                       options.lasso ? "logistic regression with an L1 penalty" : "logistic regression",
                   .weights = InputWeights::linear}),
          options_(solver_options(options)) {}

    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& archive, const ClassifierShape& shape,
                                                         const Classifier* /*previous*/) const override {
        std::vector<ClassId> classes = shape.read_classes(archive);
        Matrix<double> weights = archive.read_matrix<double>();
        ArchiveReader::require(
            weights.rows() > 0 && weights.rows() - 1 == shape.inputs && weights.cols() == classes.size(),
            "a classifier's weights");
        return std::make_shared<LinearClassifier>(std::move(classes), std::move(weights));
    }

private:
    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& context) const override {
        require_memory_for_weights(batch);
        Classifiers classifiers(batch.tasks.size());
        const std::vector<TaskRun> runs = batch.runs(TaskBatch::Alike::rows);
        const bool lasso = options_.lasso > 0;
        const Features x =
            lasso ? with_appended(batch.x, Matrix<double>(batch.x.rows(), 1, 1.0), 1) : batch.x;
        parallel_for(runs.size(), [&](std::size_t r) {
            solve(batch, x, std::span(batch.tasks).subspan(runs[r].first, runs[r].count),
                  std::span(classifiers).subspan(runs[r].first), context);
        });
        return classifiers;
    }

    /// The tasks have the same rows. `x` is the batch's, with the lasso's column of ones.
    void solve(const TaskBatch& batch, const Features& x, std::span<const LearningTask> tasks,
               std::span<std::shared_ptr<const Classifier>> classifiers, Context& context) const {
        const bool lasso = options_.lasso > 0;
        const LogisticInputs inputs{x, batch.appended, tasks.front().rows, batch.y.weights()};
        std::vector<ClassId> labels(inputs.rows());
        std::vector<LogisticProblem> problems;
        std::vector<OneVsRest> splits;
        splits.reserve(tasks.size());
        for (const LearningTask& task : tasks) {
            LogisticProblem pattern;
            (lasso ? pattern.lasso_columns : pattern.ridge_columns) = x.cols() + task.appended;
            for (std::size_t i = 0; i < labels.size(); ++i)
                labels[i] = batch.y(inputs.source_of(i), task.target);
            splits.emplace_back(labels, pattern, problems);
        }
        const std::vector<LogisticFit> fits = fit_logistic(inputs, problems, options_);
        warn_if_unsolved(fits, traits().description, options_, context, "learner.");
        for (std::size_t t = 0; t < splits.size(); ++t) {
            Matrix<double> weights(x.cols() + tasks[t].appended + 1, splits[t].classes().size());
            splits[t].collect(fits, weights, 0);
            if (lasso) weights = without_ones(weights, batch.x.cols());
            classifiers[t] = std::make_shared<LinearClassifier>(splits[t].classes(), std::move(weights));
        }
    }

    LogisticOptions options_;
};

template <bool Lasso>
SharedLearner build_logistic_learner(ParameterBinder& bind) {
    LogisticLearnerOptions options{.lasso = Lasso};
    if (Lasso) options.tolerance = 0.01;  // LIBLINEAR's default
    bind.number("cost", options.cost, Range::positive(), "weight of the logistic loss, LIBLINEAR's C");
    bind.tune_over({"1", "0.1", "10", "100"});
    bind.number("tolerance", options.tolerance, Range::share(),
                "gradient at which the base learner stops, as LIBLINEAR's -e");
    bind.integer("max_iterations", options.max_iterations, Range::at_least(1), "limit of the base learner");
    return make_logistic_learner(options);
}

}  // namespace

LinearClassifier::LinearClassifier(std::vector<ClassId> classes, Matrix<double> weights)
    : Classifier(std::move(classes), weights.rows() - 1), weights_(std::move(weights)) {}

Matrix<double> LinearClassifier::scores(const Features& x, const Matrix<double>& appended) const {
    return linear_scores(x, appended, weights_);
}

Matrix<double> LinearClassifier::input_weights() const {
    return transposed(row_range(weights_, 0, inputs()));
}

void LinearClassifier::save(ArchiveWriter& archive, const Classifier* /*previous*/) const {
    archive.write_vector(classes());
    archive.write_matrix(weights_);
}

SharedLearner make_logistic_learner(const LogisticLearnerOptions& options) {
    return std::make_shared<LogisticLearner>(options);
}

LearnerEntry logistic_learner_entry() {
    return {.name = "logistic",
            .help = "One-vs-rest logistic regression with a ridge penalty.",
            .declare = build_logistic_learner<false>,
            .deterministic = true};
}

LearnerEntry lasso_learner_entry() {
    return {"lasso", "One-vs-rest logistic regression with an L1 penalty, which leaves features out.",
            build_logistic_learner<true>};
}

}  // namespace mdcbench
