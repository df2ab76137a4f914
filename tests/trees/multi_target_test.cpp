#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/support/lists.hpp"
#include "core/table/folds.hpp"
#include "mdcbench/methods.hpp"
#include "tests/trees/problems.hpp"

// RF-PCT, and what the forests share with it.

namespace mdcbench::testing {
namespace {

TEST(PctForest, LearnsAllTargetsAndItsOutOfBagAccuracyIsThatOfNewRows) {
    const Generated data = curved_problem(1200, 1);
    const Generated test = curved_problem(2000, 2);
    Context context;
    const FitResult fitted = make_method("RF-PCT")->fit(data.x, data.y, context, OutOfFold::if_free);
    const double accuracy = share_right(fitted.model->predict(test.x).classes, test.y);
    EXPECT_GT(accuracy, 0.8);
    EXPECT_NEAR(share_right(fitted.out_of_fold.classes, data.y), accuracy, 0.025);
    EXPECT_GT(share_right(fitted.model->predict(data.x).classes, data.y), accuracy + 0.05);
}

TEST(PctForest, HasNoOutOfBagPredictionsForRowsInGroups) {
    const Generated data = curved_problem(60, 1);
    const auto groups = mapped(all_rows(60), [](std::size_t i) { return i / 5; });
    Context context;
    EXPECT_TRUE(make_method("RF-PCT")
                    ->fit(data.x, data.y.with_metadata({.groups = groups}), context, OutOfFold::if_free)
                    .out_of_fold.classes.empty());
}

TEST(PctForest, AWeightActsLikeCopiesOfTheRow) {
    const Generated data = generate({.rows = 150, .numeric = 3, .noise = 1});
    std::vector<double> weights;
    std::vector<std::size_t> copies;
    for (std::size_t i = 0; i < data.y.rows(); ++i) {
        const std::size_t count = data.y(i, 0) == 0 ? 1 : (i % 10 == 0 ? 40 : 4);
        weights.push_back(static_cast<double>(count));
        copies.insert(copies.end(), count, i);
    }
    const Features rows = generate({.rows = 200, .numeric = 3, .seed = 2}).x;
    const auto scores = [&](const Features& x, const Targets& y) {
        return make_method("RF-PCT", {{"trees", "400"}, {"min_leaf", "10"}})->fit(x, y)->predict(rows).scores;
    };
    const Matrix<double> copied = scores(data.x.select_rows(copies), data.y.select_rows(copies));
    const auto mean_gap = [&](const Matrix<double>& other) {
        return std::transform_reduce(other.values().begin(), other.values().end(), copied.values().begin(),
                                     0.0, std::plus(), [](double a, double b) { return std::abs(a - b); }) /
               static_cast<double>(other.values().size());
    };
    EXPECT_LT(mean_gap(scores(data.x, data.y.with_metadata({.weights = weights}))), 0.025);
    EXPECT_GT(mean_gap(scores(data.x, data.y)), 0.075);
}

TEST(Forests, TryTheShareOfTheFeaturesThatIsAskedFor) {
    // One feature of twenty decides the class, so only a tree that always tries it splits on no other.
    const Features x = generate({.rows = 200, .numeric = 20}).x;
    Matrix<ClassId> classes(x.rows(), 1);
    for (std::size_t i = 0; i < x.rows(); ++i) classes(i, 0) = (*x.dense())(i, 7) > 0.5 ? 1 : 0;
    const auto importance = [&](const char* method, const Parameters& parameters) {
        return make_method(method, parameters)
            ->fit(x, Targets(classes, {2}))
            ->explain()
            .feature_weights(0, 7);
    };
    EXPECT_EQ(importance("RF-PCT", {{"feature_share", "1"}}), 1);
    EXPECT_EQ(importance("BR-forest", {{"learner.feature_share", "1"}}), 1);
    for (const char* learner : {"forest", "extra_trees"}) {
        EXPECT_LT(importance("BR", {{"learner", learner}, {"learner.feature_share", "0.001"}}) + 0.05,
                  importance("BR", {{"learner", learner}}));
    }
}

}  // namespace
}  // namespace mdcbench::testing
