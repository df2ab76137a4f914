#include "core/numeric/logistic/small_lasso.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/sparse.hpp"
#include "core/numeric/svm.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/parallel.hpp"
#include "tests/numeric/instruction_sets.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/liblinear.hpp"
#include "tests/support/one_task.hpp"

namespace mdcbench::testing {
namespace {

std::vector<Recipe> solver_recipes() {
    return {{.rows = 300, .numeric = 6, .class_counts = {4}},
            {.rows = 200, .numeric = 3, .class_counts = {2}, .noise = 0},
            {.rows = 400, .numeric = 2, .binary = 30, .class_counts = {40}, .noise = 1, .sparse = true},
            {.rows = 150, .numeric = 0, .binary = 400, .density = 0.05, .class_counts = {3}, .sparse = true},
            {.rows = 200, .numeric = 1, .binary = 9, .density = 0.9, .class_counts = {3}},
            {.rows = 60, .numeric = 0, .binary = 200, .density = 0.85, .class_counts = {2}},
            {.rows = 50, .numeric = 0, .class_counts = {3}}};
}

void expect_liblinear_objective(const Features& x, const std::vector<ClassId>& labels,
                                const LogisticLearnerOptions& options, double relative_gap) {
    const LinearClassifier oracle = LiblinearRows(x).train(labels, L2R_LR, 1e-9, options.cost);
    const std::vector<double> best = logistic_objectives(oracle, x, {}, labels, options.cost);
    on_every_instruction_set([&] {
        Context context;
        const LinearClassifier ours = learn(x, labels, options, context);
        EXPECT_TRUE(context.warnings().empty());
        ASSERT_EQ(ours.classes(), oracle.classes());
        const std::vector<double> reached = logistic_objectives(ours, x, {}, labels, options.cost);
        for (std::size_t a = 0; a < best.size(); ++a) EXPECT_LE(reached[a], best[a] * (1 + relative_gap));
    });
}

TEST(Learner, ReachesLiblinearsObjective) {
    for (const Recipe& recipe : solver_recipes()) {
        const Generated data = generate(recipe);
        expect_liblinear_objective(data.x, data.y.classes().column(0), {}, 1e-4);
        expect_liblinear_objective(data.x, data.y.classes().column(0), {.cost = 30, .tolerance = 1e-7}, 1e-9);
    }
}

TEST(Learner, CopesWithUnscaledFeatures) {
    const Generated data = generate({.rows = 200, .numeric = 3, .class_counts = {3}});
    Matrix<double> x = data.x.to_dense();
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x(i, 0) = 2000 + 10 * x(i, 0);
        x(i, 1) *= 1e5;
    }
    expect_liblinear_objective(Features(x), data.y.classes().column(0), {.tolerance = 1e-9}, 1e-6);
}

TEST(Learner, GivesEachTaskItsOwnColumns) {
    const Generated data = generate({.rows = 250, .numeric = 4, .class_counts = {3, 2, 4}});
    Matrix<double> appended(data.x.rows(), 2);
    for (std::size_t at = 0; at < appended.values().size(); ++at)
        appended.values()[at] = data.y(at / 2, at % 2) + 1;
    Context context;
    const Classifiers chain = make_logistic_learner({.tolerance = 1e-7})
                                  ->fit({data.x, data.y, appended, {{0, 0}, {1, 1}, {2, 2}}}, context);
    for (std::size_t j = 0; j < 3; ++j) {
        const LinearClassifier oracle =
            LiblinearRows(data.x, appended, j).train(data.y.classes().column(j), L2R_LR, 1e-9);
        ASSERT_EQ(chain[j]->inputs(), oracle.inputs());
        for (std::size_t at = 0; at < oracle.weights().values().size(); ++at) {
            EXPECT_NEAR(as_linear(chain[j]).weights().values()[at], oracle.weights().values()[at], 1e-4);
        }
    }
}

TEST(Learner, DependsOnNeitherThreadsNorStorageNorOtherTasks) {
    const Generated data = generate({.rows = 5000, .numeric = 10, .binary = 20, .class_counts = {5, 40}});
    const TaskBatch both{to_sparse(data.x), data.y, {}, {{.target = 1}, {.target = 0}}};
    Context context;
    set_thread_count(1);
    const Matrix<double> alone = learn(data.x, data.y.classes().column(0), {}, context).weights();
    set_thread_count(3);
    EXPECT_EQ(as_linear(make_logistic_learner()->fit(both, context)[1]).weights(), alone);
    set_thread_count(0);
}

TEST(Learner, FitsListedRowsAsItFitsTheirCopy) {
    for (const Recipe& recipe : solver_recipes()) {
        const Generated data = generate(recipe);
        std::vector<std::size_t> rows = Random(1).permutation(data.x.rows());
        rows.resize(2 * rows.size() / 3);
        Matrix<double> appended(data.x.rows(), 1);
        for (std::size_t i = 0; i < appended.rows(); ++i) appended(i, 0) = static_cast<double>(i % 3);
        for (const bool lasso : {false, true}) {
            const SharedLearner learner = make_logistic_learner({.lasso = lasso});
            const TaskBatch listed{data.x, data.y, appended, {{0, 1, rows}}};
            Context context;
            EXPECT_EQ(as_linear(learner->fit(listed, context)[0]).weights(),
                      as_linear(learner->fit(listed.packed({0, 1}), context)[0]).weights());
        }
    }
}

TEST(Learner, ReportsItsIterationLimit) {
    const Generated data = generate({});
    Context context;
    static_cast<void>(learn(data.x, data.y.classes().column(0), {.max_iterations = 1}, context));
    ASSERT_EQ(context.warnings().size(), 1U);
    EXPECT_NE(context.warnings()[0].find("iteration limit"), std::string::npos);
}

TEST(Svm, ReachesLiblinearsObjective) {
    for (const Recipe& recipe : solver_recipes()) {
        const Generated data = generate(recipe);
        std::vector<ClassId> labels = data.y.classes().column(0);
        const LinearClassifier oracle = LiblinearRows(data.x).train(labels, MCSVM_CS, 1e-6, 2);
        const std::vector<ClassId>& present = oracle.classes();
        for (ClassId& label : labels) {
            label = static_cast<ClassId>(std::lower_bound(present.begin(), present.end(), label) -
                                         present.begin());
        }
        const double best = svm_objective(oracle.weights(), data.x, labels, 2);
        on_every_instruction_set([&] {
            const SvmFit fit = fit_svm(data.x, labels, present.size(), {.cost = 2, .tolerance = 2e-5});
            EXPECT_TRUE(fit.converged);
            EXPECT_NEAR(svm_objective(fit.weights, data.x, labels, 2), best, 3e-4 * best);
        });
    }
}

TEST(Svm, ReportsItsIterationLimit) {
    const Generated data = generate({});
    EXPECT_FALSE(fit_svm(data.x, data.y.classes().column(0), 3, {.max_sweeps = 1}).converged);
}

TEST(SmallLasso, MeetsItsOptimalityConditionsOnNearlySingularProblems) {
    Random random(7);
    for (int trial = 0; trial < 100; ++trial) {
        const std::size_t size = 1 + random.below(14);
        Matrix<double> root(1 + random.below(size), size);
        for (double& value : root.values()) value = random.uniform() - 0.5;
        Matrix<double> h = multiply_transposed(root, root);
        std::vector<double> centre(size);
        std::vector<double> guess(size);
        for (std::size_t j = 0; j < size; ++j) {
            h(j, j) += 1e-6;
            centre[j] = random.uniform() - 0.5;
            guess[j] = std::clamp(4 * random.uniform() - 2, -1.0, 1.0);
        }
        const auto times = [&](std::span<const double> v) {
            std::vector<double> product(size);
            for (std::size_t j = 0; j < size; ++j) product[j] = dot(h.row(j), v);
            return product;
        };
        const LassoSolution solution = solve_small_lasso(times, centre, 1, guess);
        for (std::size_t j = 0; j < size; ++j) {
            EXPECT_NEAR(solution.weights[j], centre[j] - times(solution.subgradient)[j], 1e-8);
            EXPECT_LE(std::abs(solution.subgradient[j]), 1);
            EXPECT_EQ(solution.weights[j] * solution.subgradient[j], std::abs(solution.weights[j]));
        }
    }
}

}  // namespace
}  // namespace mdcbench::testing
