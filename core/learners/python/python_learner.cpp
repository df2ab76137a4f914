// Any Python classifier as a base learner.

#include <utility>

#include "core/learners/learner.hpp"
#include "core/learners/python/python.hpp"
#include "core/numeric/random.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/table/class_columns.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

class PythonClassifier final : public Classifier {
public:
    /// `fitted` knows the classes by their places, and is null if there is only one.
    PythonClassifier(std::vector<ClassId> classes, std::size_t inputs, double lone_score,
                     std::unique_ptr<const FittedInPython> fitted)
        : Classifier(std::move(classes), inputs), lone_score_(lone_score), fitted_(std::move(fitted)) {}

    [[nodiscard]] Matrix<double> scores(const Features& x, const Matrix<double>& appended) const override {
        if (!fitted_) return {x.rows(), 1, lone_score_};
        return fitted_->scores(with_appended(x, appended, inputs() - x.cols()),
                               {inputs(), {classes().size()}});
    }

    [[nodiscard]] Matrix<double> input_weights() const override { return {}; }

    void save(ArchiveWriter& archive, const Classifier* /*previous*/) const override {
        archive.write_vector(classes());
        if (fitted_) fitted_->save(archive);
    }

private:
    double lone_score_;
    std::unique_ptr<const FittedInPython> fitted_;
};

class PythonLearner final : public Learner {
public:
    /// Nothing is known of how closely it fits its own rows, so it counts as one that memorises them.
    explicit PythonLearner(PythonEstimator estimator)
        : Learner({.description = estimator.of.name.substr(estimator.of.name.rfind(':') + 1) + " in Python",
                   .scores = estimator.scores == ScoreKind::none ? ScoreKind::share : estimator.scores,
                   .memorises = true}),
          estimator_(std::move(estimator)) {}

    [[nodiscard]] std::shared_ptr<const Classifier> load(ArchiveReader& archive, const ClassifierShape& shape,
                                                         const Classifier* /*previous*/) const override {
        std::vector<ClassId> classes = shape.read_classes(archive);
        auto fitted = classes.size() > 1 ? std::make_unique<FittedInPython>(estimator_, archive) : nullptr;
        return classifier(std::move(classes), shape.inputs, std::move(fitted));
    }

private:
    [[nodiscard]] Classifiers do_fit(const TaskBatch& batch, Context& context) const override {
        if (!batch.y.weights().empty() && !estimator_.takes_weights) {
            throw InputError(
                {.key = estimator_.of.key,
                 .cause = "the rows have weights, and this classifier's fit takes no sample_weight",
                 .cure = "choose one that does, or give no weights"});
        }
        Classifiers classifiers;
        for (std::size_t t = 0; t < batch.tasks.size(); ++t) {
            const TaskBatch own = batch.packed({t, 1});
            const Features x = with_appended(own.x, own.appended, own.tasks[0].appended);
            classifiers.push_back(fit_one(x, own.y, derive_seed(context.seed(), batch.tasks[t].target)));
        }
        return classifiers;
    }

    /// The classes that the rows have are numbered from 0 without a gap, which XGBoost demands.
    [[nodiscard]] std::shared_ptr<const Classifier> fit_one(const Features& x, const Targets& y,
                                                            std::uint64_t seed) const {
        const ClassColumns present(y);
        std::vector<ClassId> classes = present.classes_of(0);
        const Targets places(Matrix<ClassId>::from_values(y.rows(), 1, present.labels(y, 0)),
                             {classes.size()}, {}, y.metadata());
        auto fitted =
            classes.size() > 1 ? std::make_unique<FittedInPython>(estimator_, x, places, seed) : nullptr;
        return classifier(std::move(classes), x.cols(), std::move(fitted));
    }

    [[nodiscard]] std::shared_ptr<const Classifier> classifier(std::vector<ClassId> classes,
                                                               std::size_t inputs,
                                                               std::unique_ptr<FittedInPython> fitted) const {
        const double lone_score = traits().scores == ScoreKind::decision ? 0 : 1;
        return std::make_shared<PythonClassifier>(std::move(classes), inputs, lone_score, std::move(fitted));
    }

    PythonEstimator estimator_;
};

}  // namespace

LearnerEntry python_learner_entry() {
    return {.name = "python",
            .help = "Any Python classifier, such as scikit-learn's. Other keys are arguments of its class.",
            .declare = [](ParameterBinder& bind) -> SharedLearner {
                PythonEstimator estimator{bind.python_class(), bind.python()};
                if (!estimator.of.sparse) bind.reduce_text();
                estimator.describe();
                return std::make_shared<PythonLearner>(std::move(estimator));
            }};
}

}  // namespace mdcbench
