#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/learners/batch.hpp"
#include "mdcbench/method.hpp"

// Base learners: the single-target classifiers that BR, the chains and the other transformation methods are
// built from. A Learner holds parameters, and its fit returns a Classifier for each task of a batch.

namespace mdcbench {

class ParameterBinder;

/// A fitted single-target classifier. It is immutable.
class Classifier {
public:
    virtual ~Classifier() = default;

    /// The K labels that the task's rows had, sorted.
    [[nodiscard]] const std::vector<ClassId>& classes() const { return classes_; }
    /// The features and the appended columns that it sees.
    [[nodiscard]] std::size_t inputs() const { return inputs_; }

    /// n x K, of the learner's kind. It reads as many leading columns of `appended` as it needs.
    [[nodiscard]] virtual Matrix<double> scores(const Features& x, const Matrix<double>& appended) const = 0;
    /// The label with the best of each row's `scores`; ties go to the lower label.
    [[nodiscard]] std::vector<ClassId> best_labels(const Matrix<double>& scores) const;
    /// K x inputs, of the kind that the learner's traits name.
    [[nodiscard]] virtual Matrix<double> input_weights() const = 0;

    /// previous: the classifier saved just before this one, or null. What they share is written once.
    virtual void save(ArchiveWriter& archive, const Classifier* previous) const = 0;

protected:
    Classifier(std::vector<ClassId> classes, std::size_t inputs)
        : classes_(std::move(classes)), inputs_(inputs) {}

private:
    std::vector<ClassId> classes_;
    std::size_t inputs_;
};

using Classifiers = std::vector<std::shared_ptr<const Classifier>>;

/// What a saved classifier must be.
struct ClassifierShape {
    std::size_t inputs = 0;
    std::size_t class_count = 0;  ///< its labels are below this

    /// Reads the labels that write_vector(classes()) wrote, and checks them.
    [[nodiscard]] std::vector<ClassId> read_classes(ArchiveReader& archive) const;
};

enum class InputWeights {
    none,         ///< Classifier::input_weights is empty
    linear,       ///< signed, and each class has its own
    importances,  ///< shares of what the splits gained, the same for each class
};

struct LearnerTraits {
    std::string description;  ///< completes "predicts by ..."
    ScoreKind scores = ScoreKind::decision;
    InputWeights weights = InputWeights::none;
    /// Whether it is nearly always right on its own training rows, so that stacking needs out-of-fold
    /// predictions.
    bool memorises = false;
};

struct OutOfFoldFit {
    Classifiers classifiers;
    /// For each task, its rows x the classifier's K classes. Each row is scored by a model that did not see
    /// it.
    std::vector<Matrix<double>> scores;
};

/// A way to learn one target, with its parameters. Its results depend on the batch and the seed alone.
class Learner {
public:
    using ScoreVisitor = std::function<void(std::size_t, const Matrix<double>&)>;

    explicit Learner(LearnerTraits traits) : traits_(std::move(traits)) {}
    virtual ~Learner() = default;

    [[nodiscard]] const LearnerTraits& traits() const { return traits_; }

    /// A classifier for each task. One call with many tasks is much faster than many calls.
    [[nodiscard]] Classifiers fit(const TaskBatch& batch, Context& context) const;
    /// The same classifiers, with out-of-fold predictions: cross-fitted, unless the learner has a cheaper
    /// way.
    [[nodiscard]] OutOfFoldFit fit_out_of_fold(const TaskBatch& batch, Context& context) const;
    /// Whether that costs little more than `fit` on these rows.
    [[nodiscard]] virtual bool has_free_out_of_fold(const Targets& /*y*/) const { return false; }
    /// The same classifiers, with scores for a second level to learn from. They are in-sample, as the
    /// published methods have them, unless the learner memorises: then those would all be right, and they are
    /// out-of-fold.
    [[nodiscard]] OutOfFoldFit fit_for_stacking(const TaskBatch& batch, Context& context) const;

    /// The logarithms of the probabilities that a classifier's scores stand for. Those of decision values are
    /// their sigmoids, divided by each row's sum.
    [[nodiscard]] Matrix<double> log_probabilities(Matrix<double> scores) const;

    /// Calls visit(t, the scores of classifiers[t] on x) for each t, on any thread. They must be this
    /// learner's, and see no appended columns.
    virtual void score_each(const Classifiers& classifiers, const Features& x, Context& context,
                            const ScoreVisitor& visit) const;

    /// Reads what Classifier::save wrote; `previous` is the one that was read just before, or null. Throws
    /// InputError unless it is consistent with itself and with `shape`.
    [[nodiscard]] virtual std::shared_ptr<const Classifier> load(ArchiveReader& archive,
                                                                 const ClassifierShape& shape,
                                                                 const Classifier* previous) const = 0;

protected:
    [[nodiscard]] virtual Classifiers do_fit(const TaskBatch& batch, Context& context) const = 0;
    [[nodiscard]] virtual OutOfFoldFit do_fit_out_of_fold(const TaskBatch& batch, Context& context) const;

private:
    LearnerTraits traits_;
};

using SharedLearner = std::shared_ptr<const Learner>;

/// A learner's file defines a function that returns this, and built_in.cpp lists it.
struct LearnerEntry {
    std::string name;
    std::string help;  ///< one sentence
    /// Declares the parameters and makes the learner: see binder.hpp.
    SharedLearner (*declare)(ParameterBinder&) = nullptr;
    /// Raise it when the learner's results change: every stored unit that uses it is then computed again.
    std::size_t version = 1;
    bool deterministic = false;  ///< it draws no random numbers

    /// Calls `declare`, and records the version with the binder.
    [[nodiscard]] SharedLearner build(ParameterBinder& bind) const;
};

[[nodiscard]] const std::vector<LearnerEntry>& registered_learners();
/// Those, and "python", which stands for any Python classifier.
[[nodiscard]] const std::vector<LearnerEntry>& learner_kinds();
/// Declares the parameter "learner", and those of the learner that it chooses.
[[nodiscard]] SharedLearner bind_learner(ParameterBinder& bind);

}  // namespace mdcbench
