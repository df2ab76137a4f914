#include <gtest/gtest.h>

#include "baselines/pairwise/pairs.hpp"
#include "core/learners/cross_fit.hpp"
#include "core/model/registry.hpp"
#include "core/support/shared_work.hpp"
#include "core/support/text.hpp"
#include "core/table/class_columns.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/liblinear.hpp"
#include "tests/support/one_task.hpp"

namespace mdcbench::testing {
namespace {

SharedLearner learner_with(const std::vector<std::string>& settings) {
    std::vector<Assignment> given;
    given.reserve(settings.size());
    for (const std::string& text : settings) given.push_back(Assignment::from_text(text));
    ParameterBinder bind(given);
    return bind_learner(bind);
}

MethodSettings settings_of(const std::string& method, const std::vector<std::string>& given = {}) {
    return MethodSettings::from_text(find_method(method), given);
}

double share_right(const Classifier& classifier, const Matrix<double>& scores,
                   const std::vector<ClassId>& truth) {
    const std::vector<ClassId> labels = classifier.best_labels(scores);
    double right = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) right += labels.at(i) == truth[i] ? 1 : 0;
    return right / static_cast<double>(truth.size());
}

class EveryLearner : public ::testing::TestWithParam<std::string> {
protected:
    SharedLearner learner_ = learner_with({"learner=" + GetParam()});
    Context context_;
};

TEST_P(EveryLearner, ATaskSeesItsOwnRowsAndColumnsAndNoOthers) {
    const Generated data = generate({.rows = 240, .class_counts = {2, 2}, .noise = 1e6});
    // The first appended column gives target 0 away on the even rows, and lies on the odd ones.
    TaskBatch batch{data.x, data.y, Matrix<double>(240, 2)};
    std::vector<std::size_t> even;
    std::vector<std::size_t> odd;
    for (std::size_t i = 0; i < 240; ++i) {
        (i % 2 == 0 ? even : odd).push_back(i);
        batch.appended(i, 0) = i % 2 == 0 ? data.y(i, 0) : 1 - data.y(i, 0);
        batch.appended(i, 1) = data.y(i, 1);
    }
    batch.tasks = {{0, 1, even}, {0, 1, odd}, {1, 1, even}, {1, 2, even}};
    const OutOfFoldFit fit = learner_->fit_out_of_fold(batch, context_);
    const auto right_on = [&](std::size_t t, const std::vector<std::size_t>& rows) {
        const Classifier& classifier = *fit.classifiers[t];
        return share_right(classifier,
                           classifier.scores(data.x.select_rows(rows), batch.appended.select_rows(rows)),
                           data.y.select_rows(rows).classes().column(batch.tasks[t].target));
    };
    EXPECT_LT(right_on(0, odd), 0.05);
    EXPECT_LT(right_on(1, even), 0.05);
    EXPECT_LT(right_on(2, odd), 0.7);
    EXPECT_GT(right_on(3, odd), 0.95);
    EXPECT_GT(share_right(*fit.classifiers[1], fit.scores[1], data.y.select_rows(odd).classes().column(0)),
              0.95);
}

TEST_P(EveryLearner, OutOfFoldPredictionsAreRightOnSignalAndNotOnNoise) {
    const auto out_of_fold_accuracy = [&](const Recipe& recipe) {
        const Generated data = generate(recipe);
        const TaskBatch batch = TaskBatch::of_each_target(data.x, data.y);
        const OutOfFoldFit fit = learner_->fit_out_of_fold(batch, context_);
        EXPECT_EQ(fit.classifiers[0]->scores(data.x, {}),
                  learner_->fit(batch, context_)[0]->scores(data.x, {}));
        return share_right(*fit.classifiers[0], fit.scores[0], data.y.classes().column(0));
    };
    EXPECT_GT(out_of_fold_accuracy({.rows = 200, .numeric = 3, .class_counts = {2}, .noise = 0}), 0.85);
    EXPECT_LT(out_of_fold_accuracy({.rows = 200, .numeric = 100, .class_counts = {2}, .noise = 1e6}), 0.62);
}

TEST_P(EveryLearner, GivesOutOfFoldPredictionsToALoneRowAndALoneClass) {
    const Features x = generate({.rows = 7}).x;
    const Targets y(Matrix<ClassId>::from_values(7, 1, {3, 0, 3, 2, 3, 2, 2}), {4});
    const std::vector<std::size_t> lone{4};
    const OutOfFoldFit fit = learner_->fit_out_of_fold({x, y, {}, {{}, {.rows = lone}}}, context_);
    const bool decisions = learner_->traits().scores == ScoreKind::decision;
    // Row 1 alone has class 0. A smooth learner rules nothing out, but must not favour that class.
    const bool smooth = GetParam() == "kernel_ridge" || GetParam() == "mlp" || GetParam() == "linear_svm" ||
                        GetParam() == "naive_bayes";
    EXPECT_LE(fit.scores[0](1, 0), decisions ? -std::numeric_limits<double>::infinity()
                                   : smooth  ? 1.0 / 3
                                             : 0);
    EXPECT_EQ(fit.scores[1], Matrix<double>(1, 1, decisions ? 0 : 1));
}

TEST_P(EveryLearner, RefusesATaskThatNamesMissingData) {
    const Generated data = generate({.rows = 10});
    const std::vector<std::size_t> beyond{10};
    for (const LearningTask& task : {LearningTask{.target = 2},
                                     {.appended = 1},
                                     {.rows = beyond},
                                     {.rows = std::span(beyond).first(0)}}) {
        EXPECT_THROW((void)learner_->fit({data.x, data.y, {}, {task}}, context_), std::invalid_argument);
    }
}

std::vector<std::string> learner_names() {
    std::vector<std::string> names;
    for (const LearnerEntry& entry : registered_learners()) names.push_back(entry.name);
    return names;
}

INSTANTIATE_TEST_SUITE_P(Registered, EveryLearner, ::testing::ValuesIn(learner_names()),
                         [](const auto& tested) { return tested.param; });

TEST(OutOfFoldPredictions, OfBoostingAreTheSameWhetherOrNotTheyCanBeShared) {
    const Generated data = generate({.rows = 90});
    const SharedLearner learner = learner_with({"learner=boost", "learner.rounds=5"});
    const TaskBatch whole = TaskBatch::of_each_target(data.x, data.y);
    TaskBatch listed = whole;
    const std::vector<std::size_t> rows = all_rows(90);
    for (LearningTask& task : listed.tasks) task.rows = rows;
    ASSERT_TRUE(whole.is_of_each_target() && !listed.is_of_each_target());
    Context context;
    EXPECT_EQ(learner->fit_out_of_fold(whole, context).scores,
              learner->fit_out_of_fold(listed, context).scores);
}

TEST(OutOfFoldPredictions, KeepAGroupFromVouchingForItself) {
    // Sixty rows of noise, each four times.
    const Generated distinct = generate({.rows = 60, .class_counts = {2}, .noise = 1e6});
    std::vector<std::size_t> copies(240);
    for (std::size_t i = 0; i < copies.size(); ++i) copies[i] = i / 4;
    const Features x = distinct.x.select_rows(copies);
    const Targets y = distinct.y.select_rows(copies);
    for (const char* learner : {"learner=forest", "learner=boost"}) {
        const auto right = [&](const Targets& targets) {
            Context context;
            const OutOfFoldFit fit = learner_with({learner, "learner.min_leaf=1"})
                                         ->fit_out_of_fold(TaskBatch::of_each_target(x, targets), context);
            return share_right(*fit.classifiers[0], fit.scores[0], y.classes().column(0));
        };
        EXPECT_GT(right(y), 0.9) << learner;
        EXPECT_LT(right(y.with_metadata({.groups = copies})), 0.7) << learner;
    }
}

TEST(SvmLearner, LinearWeightsAreTheSlopesOfTheOneVsOneClassifiers) {
    // Three classes of one point each. With a hard margin, the SVM of points p and q has w = 2 (p - q) / |p
    // - q|^2.
    const Features x(matrix_of({{0.0, 0.0}, {2.0, 0.0}, {0.0, 1.0}}));
    const Targets y(matrix_of<ClassId>({{0}, {1}, {2}}), {3});
    const auto model =
        settings_of("BR", {"learner=svm", "learner.kernel=linear", "learner.cost=1000"}).make()->fit(x, y);
    EXPECT_LT(
        largest_gap(model->explain().feature_weights, matrix_of({{-0.5, -1.0}, {0.9, -0.2}, {-0.4, 1.2}})),
        1e-6);
}

TEST(LassoLearner, ReachesTheOptimumOfLiblinear) {
    const Generated data =
        generate({.rows = 200, .numeric = 3, .binary = 12, .class_counts = {3}, .noise = 1});
    const std::vector<ClassId> labels = data.y.classes().column(0);
    for (const double cost : {0.2, 1.0, 5.0}) {
        Context context;
        const LinearClassifier ours =
            learn(data.x, labels, {.cost = cost, .tolerance = 1e-5, .lasso = true}, context);
        const LinearClassifier theirs = LiblinearRows(data.x).train(labels, L1R_LR, 1e-8, cost);
        EXPECT_LT(largest_gap(ours.weights(), theirs.weights()), 1e-3) << cost;
        EXPECT_GT(std::ranges::count(ours.weights().values(), 0), 0) << cost;
        EXPECT_TRUE(context.warnings().empty());
    }
}

TEST(Presets, AreBrOverTheirLearner) {
    const Generated data = generate({});
    for (const auto& [name, size] :
         {std::pair<std::string, std::string>{"forest", "learner.trees=9"}, {"boost", "learner.rounds=9"}}) {
        const auto scores = [&](const MethodSettings& settings) {
            return settings.make()->fit(data.x, data.y)->predict(data.x).scores;
        };
        EXPECT_EQ(scores(settings_of("BR-" + name, {size})),
                  scores(settings_of("BR", {"learner=" + name, size})));
    }
}

TEST(Presets, ShareOneForestWithSfamPlusIfEveryOptionAgrees) {
    // Class 1 is absent, so that renumbering the classes would show.
    const Generated made = generate({.class_counts = {2}});
    Matrix<ClassId> classes = made.y.classes();
    for (ClassId& label : classes.values()) label *= 2;
    const Targets y(classes, {3});
    const auto work = std::make_shared<SharedWork>();
    const auto charged = [&](const std::vector<MethodSettings>& methods) {
        Context context;
        SharedWork::attach(context, work);
        for (const MethodSettings& settings : methods)
            static_cast<void>(settings.make()->fit(made.x, y, context));
        return SharedWork::seconds(context).charged;
    };
    // A context is charged once for each piece of work, so only another forest adds to the sum.
    const MethodSettings plus = settings_of("SFAM+");
    const double alone = charged({plus});
    EXPECT_EQ(charged({plus, settings_of("BR-forest"), settings_of("BR", {"learner=forest"})}), alone);
    EXPECT_GT(charged({plus, settings_of("BR-forest", {"learner.min_leaf=4"})}), alone);
}

TEST(Presets, ShareTheCrossFittingOfBoosting) {
    const Generated data = generate({});
    const auto work = std::make_shared<SharedWork>();
    const auto charged = [&](OutOfFold wanted) {
        Context context;
        SharedWork::attach(context, work);
        static_cast<void>(
            settings_of("BR-boost", {"learner.rounds=5"}).make()->fit(data.x, data.y, context, wanted));
        return SharedWork::seconds(context).charged;
    };
    // Only shared work is charged, and each piece of it at the price of its one computation.
    const double cross_fitted = charged(OutOfFold::always);
    EXPECT_EQ(charged(OutOfFold::always), cross_fitted);
    EXPECT_LT(charged(OutOfFold::never), cross_fitted);
}

TEST(Pairs, GiveOutOfFoldPredictionsOnlyIfTheLearnerMemorises) {
    const Generated noise = generate({.rows = 200, .numeric = 20, .class_counts = {2, 2}, .noise = 1e6});
    const auto right = [&](const std::vector<std::string>& settings) {
        Context context;
        PairPredictions predictions(2, 200);
        static_cast<void>(
            learn_pairs(*learner_with(settings), noise.x, noise.y, all_pairs(2), context, predictions));
        std::size_t count = 0;
        for (std::size_t i = 0; i < 200; ++i) count += predictions(0, i) == noise.y(i, 0) ? 1U : 0U;
        return count;
    };
    EXPECT_LT(right({"learner=forest"}), 125U);
    EXPECT_LT(right({"learner=boost", "learner.rounds=30"}), 125U);
    EXPECT_EQ(right({"learner=svm", "learner.cost=1000", "learner.gamma=1"}), 200U);
}

TEST(Importances, NameTheDecidingFeatureAndAreEqualForADimensionsClasses) {
    const Features x = generate({}).x;
    Matrix<ClassId> classes(x.rows(), 2);
    for (std::size_t i = 0; i < x.rows(); ++i) {
        for (std::size_t j = 0; j < 2; ++j) classes(i, j) = static_cast<ClassId>(3 * (*x.dense())(i, 2 + j));
    }
    const auto ecc = settings_of("ECC", {"learner=forest", "learner.trees=9"}).make();
    const Matrix<double> weights = ecc->fit(x, Targets(classes, {3, 3}))->explain().feature_weights;
    for (std::size_t c = 0; c < 6; ++c) {
        EXPECT_EQ(argmax(weights.row(c)), 2 + c / 3);
        EXPECT_TRUE(std::ranges::equal(weights.row(c), weights.row(c / 3 * 3)));
    }
}

TEST(Cp, GivesAClassTheSumOfItsCombinationsProbabilities) {
    const Generated data = generate({.class_counts = {2, 2}, .noise = 2});
    Matrix<ClassId> joint(data.y.rows(), 1);
    for (std::size_t i = 0; i < joint.rows(); ++i) joint(i, 0) = 2 * data.y(i, 0) + data.y(i, 1);
    const auto scores = [&](const std::string& method, const Targets& y) {
        return settings_of(method, {"learner=forest", "learner.trees=9"})
            .make()
            ->fit(data.x, y)
            ->predict(data.x)
            .scores;
    };
    const Matrix<double> marginals = multiply(
        scores("BR", Targets(joint, {4})),
        matrix_of({{1.0, 0.0, 1.0, 0.0}, {1.0, 0.0, 0.0, 1.0}, {0.0, 1.0, 1.0, 0.0}, {0.0, 1.0, 0.0, 1.0}}));
    EXPECT_LT(largest_gap(scores("CP", data.y), marginals), 1e-12);
}

}  // namespace
}  // namespace mdcbench::testing
