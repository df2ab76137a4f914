#include <gtest/gtest.h>

#include "core/numeric/logistic/one_vs_rest.hpp"
#include "core/sfam/alternating.hpp"
#include "core/sfam/augmenter_set.hpp"
#include "core/sfam/selective_model.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/selective_objective.hpp"

namespace mdcbench::testing {
namespace {

/// The binary problems that SFAM solves on generated data.
struct SelectiveProblems {
    explicit SelectiveProblems(const Recipe& recipe) : data(generate(recipe)) {
        Context context;
        std::vector<Matrix<double>> blocks;
        static_cast<void>(
            AugmenterSet::fit({knn_count(), knn_weighted(), svm_margin()}, data.x, data.y, context, blocks));
        augmented = BlockScaling(blocks).apply(blocks, data.x.rows());
        for (std::size_t j = 0; j < data.y.dimensions(); ++j) {
            const OneVsRest split(data.y.classes().column(j), {{}, data.x.cols(), augmented.cols()},
                                  problems);
        }
    }

    [[nodiscard]] Optimality at(std::size_t problem, const LogisticFit& fit, double lambda) const {
        return selective_optimality(data.x, augmented, problems[problem], fit.weights, lambda);
    }

    Generated data;
    Matrix<double> augmented;
    std::vector<LogisticProblem> problems;
};

Augmentation augment_line(const Augmenter& augmenter, std::vector<double> positions,
                          std::vector<ClassId> classes) {
    const std::size_t rows = classes.size();
    Context context;
    return augmenter.fit(Features(Matrix<double>::from_values(rows, 1, std::move(positions))),
                         Targets(Matrix<ClassId>::from_values(rows, 1, std::move(classes)), {3}), context);
}

TEST(NeighbourAugmenters, GiveTheValuesWorkedByHand) {
    // Row 0's neighbours have the classes 0, 2, 0; class 1 is absent and gets no column.
    const Matrix<double> counts =
        augment_line(*knn_count({3}), {0, 1, 2, 3, 9}, {2, 0, 2, 0, 0}).training_values;
    ASSERT_EQ(counts.cols(), 2U);
    EXPECT_EQ(counts(0, 0), 2);
    EXPECT_EQ(counts(0, 1), 1);
    const Matrix<double> weighted =
        augment_line(*knn_weighted({3}), {0, 1, 2, 3, 9}, {2, 0, 2, 0, 0}).training_values;
    EXPECT_NEAR(weighted(0, 1), 1.1535, 5e-5);
    EXPECT_NEAR(weighted(0, 0), 2.3465, 5e-5);
}

TEST(NeighbourAugmenters, ShrinkKAlikeForTrainingAndNewRows) {
    const Augmentation two = augment_line(*knn_weighted(), {0, 1}, {0, 1});
    EXPECT_EQ(two.training_values, Matrix<double>::from_values(2, 2, {0, 1, 1, 0}));
    Context context;
    EXPECT_EQ(two.fitted->transform(Features(Matrix<double>(1, 1, 0.1)), context),
              Matrix<double>::from_values(1, 2, {1, 0}));
}

TEST(BlockScaling, UsesTheTrainingRangeAndZeroesFlatColumns) {
    const std::vector<Matrix<double>> training{Matrix<double>::from_values(2, 2, {2, 5, 6, 5 + 1e-10})};
    const std::vector<Matrix<double>> unseen{Matrix<double>::from_values(1, 2, {8, 100})};
    EXPECT_EQ(BlockScaling(training).apply(unseen, 1), Matrix<double>::from_values(1, 2, {1.5, 0}));
}

TEST(NewtonSolver, MeetsItsKktBound) {
    const std::vector<Recipe> recipes{
        {.rows = 200, .numeric = 5, .class_counts = {3, 2, 5, 4}},
        {.rows = 300, .numeric = 2, .class_counts = {3, 2}, .noise = 0},
        {.rows = 12, .numeric = 0, .binary = 3, .density = 0.5},
        {.rows = 150, .numeric = 1, .binary = 500, .density = 0.03, .class_counts = {3, 4}, .sparse = true}};
    for (const Recipe& recipe : recipes) {
        const SelectiveProblems set(recipe);
        for (const SfamOptions& options :
             {SfamOptions{.lambda = 0.01}, {}, {.lambda = 100}, {.tolerance = 1e-7}}) {
            const auto fits =
                fit_logistic({set.data.x, set.augmented}, set.problems, selective_objective(options));
            for (std::size_t at = 0; at < fits.size(); ++at) {
                EXPECT_EQ(fits[at].stop, Stop::converged)
                    << recipe.rows << " rows, lambda " << options.lambda;
                EXPECT_LE(set.at(at, fits[at], options.lambda).kkt_residual, options.tolerance + 1e-10);
            }
        }
    }
}

TEST(AlternatingSolver, ConvergesToTheNewtonObjective) {
    const SelectiveProblems set({.rows = 40, .numeric = 2, .noise = 1});
    const SfamOptions options{.tolerance = 1e-6, .outer_iterations = 6000, .inner_iterations = 30};
    const auto best = fit_logistic({set.data.x, set.augmented}, set.problems, selective_objective(options));
    const auto late = fit_alternating(set.data.x, set.augmented, set.problems, options);
    const auto early = fit_alternating(set.data.x, set.augmented, set.problems,
                                       {.outer_iterations = 1, .inner_iterations = 3});
    for (std::size_t at = 0; at < best.size(); ++at) {
        const double optimum = set.at(at, best[at], 1).objective;
        EXPECT_NEAR(set.at(at, late[at], 1).objective, optimum, 1e-6 * optimum);
        EXPECT_NEAR(early[at].residual, set.at(at, early[at], 1).kkt_residual, 1e-9);
        EXPECT_EQ(early[at].stop, Stop::iteration_cap);
    }
}

TEST(AuthorsSolver, StopsBetweenItsFirstRoundAndTheOptimum) {
    const SelectiveProblems set({.rows = 40, .numeric = 2, .noise = 1});
    const SfamOptions options{.tolerance = 1e-6};
    const auto best = fit_logistic({set.data.x, set.augmented}, set.problems, selective_objective(options));
    const auto stopped = fit_as_the_authors_do(set.data.x, set.augmented, set.problems, options);
    for (std::size_t at = 0; at < best.size(); ++at) {
        // With omega at rest where the optimum has it, theta and b find their way there too.
        LogisticProblem problem = set.problems[at];
        problem.resumed = best[at].weights;
        std::fill_n(problem.resumed.begin(), 1 + problem.ridge_columns, 0.5);
        const auto solve = [&] {
            return fit_logistic({set.data.x, set.augmented}, {&problem, 1}, selective_objective(options))[0];
        };
        const LogisticFit resumed = solve();
        for (std::size_t j = 0; j < resumed.weights.size(); ++j)
            EXPECT_NEAR(resumed.weights[j], best[at].weights[j], j <= problem.ridge_columns ? 1e-5 : 0);

        std::ranges::fill(problem.resumed, 0);
        EXPECT_LE(set.at(at, stopped[at], 1).objective, set.at(at, solve(), 1).objective + 1e-9);
        EXPECT_GE(set.at(at, stopped[at], 1).objective, set.at(at, best[at], 1).objective - 1e-9);
    }
}

TEST(Sfam, ReportsIterationLimits) {
    const Generated data = generate({});
    for (const SfamOptions& options :
         {SfamOptions{.max_iterations = 1},
          {.solver = SfamSolver::alternating, .outer_iterations = 1, .inner_iterations = 2}}) {
        Context context;
        static_cast<void>(make_sfam({knn_count()}, options)->fit(data.x, data.y, context));
        ASSERT_EQ(context.warnings().size(), 1U);
        EXPECT_NE(context.warnings()[0].find("iteration limit"), std::string::npos);
    }
}

/// Hands SFAM each training row's own class, in the given number of columns.
class LeakingAugmenter final : public Augmenter {
public:
    explicit LeakingAugmenter(std::size_t columns) : columns_(columns) {}
    [[nodiscard]] std::string name() const override { return "leak"; }
    [[nodiscard]] Augmentation fit(const Features& x, const Targets& y, Context& context) const override {
        Matrix<double> values(y.rows(), columns_);
        for (std::size_t i = 0; i < y.rows(); ++i) values(i, y(i, 0)) = 1;
        return {knn_count()->fit(x, y, context).fitted, values};
    }

private:
    std::size_t columns_;
};

TEST(Sfam, SelectsTheInformativeColumnsOfAnyAugmenter) {
    const Generated data = generate({.class_counts = {3}, .noise = 50});
    const Explanation explanation =
        make_sfam({svm_margin(), std::make_shared<LeakingAugmenter>(3)})->fit(data.x, data.y)->explain();
    ASSERT_EQ(explanation.blocks.size(), 2U);
    EXPECT_EQ(explanation.blocks[1].name, "leak");
    for (std::size_t a = 0; a < 3; ++a) {
        EXPECT_GT(explanation.blocks[1].weights(a, a), 5);
        EXPECT_EQ(explanation.blocks[0].weights(a, a), 0);
    }
    EXPECT_THROW(static_cast<void>(make_sfam({std::make_shared<LeakingAugmenter>(4)})->fit(data.x, data.y)),
                 std::invalid_argument);
}

}  // namespace
}  // namespace mdcbench::testing
