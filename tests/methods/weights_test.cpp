// Row weights, against the rows repeated as often as their weights say.

#include "core/table/weights.hpp"

#include <gtest/gtest.h>
#include <array>

#include "core/learners/smooth/ridge_path.hpp"
#include "core/model/method.hpp"
#include "core/model/registry.hpp"
#include "core/model/tuning.hpp"
#include "core/numeric/svm.hpp"
#include "core/support/lists.hpp"
#include "core/table/class_columns.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/liblinear.hpp"
#include "tests/support/mentions.hpp"
#include "tests/support/refusal.hpp"

namespace mdcbench::testing {
namespace {

/// Noisy rows, on which weights that favour class 0 of each target change much.
struct WeightedRows {
    explicit WeightedRows(const Recipe& recipe = {.rows = 200, .numeric = 2, .noise = 2})
        : plain(generate(recipe)) {
        std::vector<double> weights;
        weights.reserve(recipe.rows);
        for (std::size_t i = 0; i < recipe.rows; ++i)
            weights.push_back((plain.y(i, 0) == 0 ? 3 : 1) * (plain.y(i, 1) == 0 ? 3 : 1));
        y = plain.y.with_metadata({.weights = weights});
        const std::vector<std::size_t> rows = rows_by_weight(y);
        // As groups, the copies of a row are held out together, as a weighted row is.
        repeated = {plain.x.select_rows(rows), plain.y.select_rows(rows).with_metadata({.groups = rows})};
    }

    Generated plain;
    Targets y;
    Generated repeated;
};

Matrix<double> fitted_probabilities(const Method& method, const Features& x, const Targets& y,
                                    std::uint64_t seed = 0) {
    Context context(seed);
    const Features fresh = generate({.rows = 400, .numeric = x.cols(), .seed = 9}).x;
    return probabilities_of(method.fit(x, y, context)->predict(fresh), Shape::of(x, y));
}

double mean_distance(const Matrix<double>& a, const Matrix<double>& b) {
    double sum = 0;
    for (std::size_t at = 0; at < a.values().size(); ++at) sum += std::abs(a.values()[at] - b.values()[at]);
    return sum / static_cast<double>(a.values().size());
}

/// The weighted fit must be far nearer to that of the repeated rows than a fit that ignores the weights is.
void expect_like_copies(const std::string& name, const Parameters& parameters, double share) {
    const WeightedRows data;
    const auto method = make_method(name, parameters);
    const Matrix<double> of_copies = fitted_probabilities(*method, data.repeated.x, data.repeated.y);
    const double weighted = mean_distance(fitted_probabilities(*method, data.plain.x, data.y), of_copies);
    const double ignored =
        mean_distance(fitted_probabilities(*method, data.plain.x, data.plain.y), of_copies);
    EXPECT_LT(weighted, share * ignored) << name;
}

TEST(RowWeights, ActLikeCopiesInEveryLearner) {
    for (const LearnerEntry& learner : registered_learners()) {
        SCOPED_TRACE(learner.name);
        expect_like_copies("BR", {{"learner", learner.name}}, 0.5);
    }
    expect_like_copies("BR", {{"learner", "boost"}, {"learner.patience", "10"}, {"learner.rounds", "40"}},
                       0.5);
}

TEST(RowWeights, ActLikeCopiesInEveryMethodOrAreRefused) {
    const WeightedRows data;
    std::vector<std::string> taking;
    for (const std::string& name : method_names()) {
        const auto method = make_method(name);
        if (method->takes_weights()) {
            taking.push_back(name);
            expect_like_copies(name, name == "Auto" ? Parameters{{"seconds", "0.3"}} : Parameters{}, 0.5);
        } else {
            EXPECT_MENTIONS(refusal_of([&] { return method->fit(data.plain.x, data.y); }), "cannot weigh");
        }
    }
    for (const char* name : {"BR", "CP", "CC", "ECC", "Majority", "Stack", "Auto"})
        EXPECT_TRUE(is_among(name, taking)) << name;
    EXPECT_FALSE(make_method("Stack", {{"members", "forest,KNN"}})->takes_weights());
}

TEST(RowWeights, GiveTheVeryFitOfTheCopiesWhereNothingIsRandom) {
    const WeightedRows data;
    for (const auto& [name, parameters] : std::vector<std::pair<std::string, Parameters>>{
             {"Majority", {}},
             {"BR", {{"learner", "boost"}, {"learner.rounds", "20"}}},
             {"BCC", {{"learner.tolerance", "1e-8"}}},
             {"GBNC-H", {{"learner.tolerance", "1e-8"}}},
             {"CP", {{"learner", "lasso"}, {"learner.tolerance", "1e-8"}}}}) {
        const auto method = make_method(name, parameters);
        EXPECT_LT(largest_gap(fitted_probabilities(*method, data.plain.x, data.y),
                              fitted_probabilities(*method, data.repeated.x, data.repeated.y)),
                  1e-5)
            << name;
    }
}

TEST(RowWeights, GiveLiblinearsFitOfTheCopies) {
    for (const std::size_t binary : {3U, 200U}) {
        const WeightedRows data({.rows = 150, .binary = binary, .sparse = true});
        const std::vector<ClassId> labels = data.repeated.y.classes().column(0);
        LiblinearRows peer(data.repeated.x);
        const auto weights_by = [&](const SharedLearner& learner) {
            Context context;
            const Classifiers fitted = learner->fit(TaskBatch::of_each_target(data.plain.x, data.y), context);
            EXPECT_TRUE(context.warnings().empty());
            return dynamic_cast<const LinearClassifier&>(*fitted[0]).weights();
        };
        const Matrix<double> best = peer.train(labels, L2R_LR, 1e-9).weights();
        EXPECT_LT(largest_gap(weights_by(make_logistic_learner({.tolerance = 1e-8})), best), 1e-4);
        EXPECT_LT(largest_gap(weights_by(make_logistic_learner()), best), 0.05);
        const SvmFit svm =
            fit_svm(data.plain.x, data.y.classes().column(0), 3, {.tolerance = 1e-4}, data.y.weights());
        EXPECT_LT(
            svm_objective(svm.weights, data.repeated.x, labels),
            1.01 * svm_objective(peer.train(labels, MCSVM_CS, 1e-3).weights(), data.repeated.x, labels));
    }
}

TEST(RowWeights, GiveTheRidgeOfTheCopiesAndHoldThemOutTogether) {
    const WeightedRows data({.rows = 40, .numeric = 3});
    const auto path_of = [](const Features& x, const Targets& y) {
        return RidgePath([&x](std::span<const std::size_t> rows) { return x.select_rows(rows); }, 3, {},
                         class_indicators(y, ClassColumns(y).classes()), y.weights());
    };
    const RidgePath weighted = path_of(data.plain.x, data.y);
    const RidgePath of_copies = path_of(data.repeated.x, data.repeated.y);
    const std::vector<std::size_t> rows = rows_by_weight(data.y);
    EXPECT_LT(largest_gap(weighted.weights(2), of_copies.weights(2)), 1e-9);
    EXPECT_LT(largest_gap(weighted.out_of_fold(std::vector{2.0}, {})[0].select_rows(rows),
                          of_copies.out_of_fold(std::vector{2.0}, rows_by_group(rows))[0]),
              1e-6);
}

TEST(RowWeights, ZeroIsAnAbsentRowAndOneIsNoWeight) {
    const Generated data = generate({.rows = 60});
    std::vector<double> weights(60, 1);
    std::fill_n(weights.begin(), 20, 0);
    const Targets y = data.y.with_metadata({.weights = weights});
    const std::vector<std::size_t> kept = rows_with_weight(y);
    for (const char* name : {"BR-forest", "ECC", "Stack"}) {
        const auto method = make_method(name);
        EXPECT_EQ(fitted_probabilities(*method, data.x, y),
                  fitted_probabilities(*method, data.x.select_rows(kept), data.y.select_rows(kept)))
            << name;
    }
    EXPECT_MENTIONS(refusal_of([&] {
                        return make_method("BR")->fit(data.x,
                                                      y.with_metadata({.weights = std::vector(60, 0.0)}));
                    }),
                    "weight zero");
}

TEST(RowWeights, SharesAndSurveyWeightsAreScaledAndCountsAreNot) {
    const Targets y = generate({.rows = 3}).y;
    const auto given = [&](std::vector<double> weights) {
        return with_training_weights(y.with_metadata({.weights = std::move(weights)})).weights();
    };
    EXPECT_EQ(given({0.5, 2, 0}), (std::vector{0.5, 2.0, 0.0}));
    EXPECT_EQ(given({500, 2, 70}), (std::vector{500.0, 2.0, 70.0}));
    for (const double unit : {0x1p-20, 1000.5, 0x1p1022})
        EXPECT_EQ(given({unit, 0, 3 * unit}), (std::vector{0.5, 0.0, 1.5}));
}

TEST(RowWeights, HugeCountsStillGiveSoundModels) {
    const Generated data = generate({.rows = 200, .numeric = 2, .class_counts = {2}, .noise = 0});
    std::vector<double> weights;
    weights.reserve(200);
    for (std::size_t i = 0; i < 200; ++i) weights.push_back(i % 3 == 0 ? 1e9 : i % 3 == 1 ? 1e7 : 1);
    for (const char* name : {"BR", "BR-forest", "BR-boost", "Stack", "Auto"}) {
        const Matrix<ClassId> classes = make_method(name)
                                            ->fit(data.x, data.y.with_metadata({.weights = weights}))
                                            ->predict(data.x)
                                            .classes;
        EXPECT_GT(std::ranges::count_if(all_rows(200),
                                        [&](std::size_t i) { return classes(i, 0) == data.y(i, 0); }),
                  180)
            << name;
    }
}

TEST(RowWeights, ATableOfCountsIsLearnedAsItsCopiesAre) {
    const std::vector<double> shares{0.9, 0.2, 0.7, 0.1};  // of class 1, for each value of the feature
    const Features x(Matrix<double>::from_values(8, 1, {0, 0, 1, 1, 2, 2, 3, 3}));
    for (const double cell : {200.0, 1e6}) {
        std::vector<double> counts;
        for (const double share : shares)
            extend(counts, std::array{std::round(cell * (1 - share)), std::round(cell * share)});
        const Targets y(Matrix<ClassId>::from_values(8, 1, {0, 1, 0, 1, 0, 1, 0, 1}), {2}, {},
                        {.weights = counts});
        Context context;
        const FitResult fitted =
            make_method("Auto", {{"seconds", "0.2"}})->fit(x, y, context, OutOfFold::always);
        EXPECT_EQ(fitted.out_of_fold.classes.column(0), (std::vector<ClassId>{1, 1, 0, 0, 1, 1, 0, 0}));
        const Matrix<double> scores = fitted.model->predict(x).scores;
        for (std::size_t i = 0; i < 8; ++i) EXPECT_NEAR(scores(i, 1), shares[i / 2], 0.06) << cell;
    }
}

TEST(RowWeights, SteerTuningAndBalancing) {
    // Nothing tells the classes apart. Class 1 has a third of the rows, and most of the weight.
    const Features x(Matrix<double>(90, 1));
    Matrix<ClassId> classes(90, 1);
    std::vector<double> weights(90, 1);
    for (std::size_t i = 0; i < 90; i += 3) {
        classes(i, 0) = 1;
        weights[i] = 6.5;
    }
    const Targets y(classes, {2}, {}, {.weights = weights});
    // Under so strong an L1 penalty all scores are 0, and the tie goes to class 0.
    const auto tuned = make_tuned(
        {make_method("BR", {{"learner", "lasso"}, {"learner.cost", "1e-6"}}), make_method("Majority")}, {});
    EXPECT_EQ(tuned->fit(x, y)->predict(x).classes(0, 0), 1U);

    const WeightedRows data;
    const auto balanced = make_method("BR", {{"balanced", "true"}});
    const Matrix<ClassId> ours = balanced->fit(data.plain.x, data.y)->predict(data.plain.x).classes;
    const Matrix<ClassId> theirs =
        balanced->fit(data.repeated.x, data.repeated.y)->predict(data.plain.x).classes;
    EXPECT_GT(
        std::ranges::count_if(all_rows(200),
                              [&](std::size_t i) { return std::ranges::equal(ours.row(i), theirs.row(i)); }),
        180);
}

}  // namespace
}  // namespace mdcbench::testing
