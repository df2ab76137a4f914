#include <gtest/gtest.h>

#include <set>

#include "core/numeric/gram/store.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/support/shared_work.hpp"
#include "mdcbench/error.hpp"
#include "mdcbench/methods.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/numeric/instruction_sets.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/libsvm.hpp"

namespace mdcbench::testing {
namespace {

Classifiers fitted_svms(const TaskBatch& batch, const Parameters& parameters) {
    std::vector<Assignment> given{{"learner", "svm"}};
    for (const auto& [name, value] : parameters) given.push_back({"learner." + name, value});
    ParameterBinder bind(given);
    Context context;
    Classifiers classifiers = bind_learner(bind)->fit(batch, context);
    EXPECT_TRUE(context.warnings().empty());
    return classifiers;
}

Matrix<double> svm_scores(const Features& x, const Targets& y, const Features& test,
                          const Parameters& parameters = {}) {
    return fitted_svms(TaskBatch::of_each_target(x, y), parameters).front()->scores(test, {});
}

/// Compares the objectives, and the predictions for the batch's own rows.
void expect_what_libsvm_gives(const TaskBatch& batch, LibsvmOptions options) {
    options.tolerance = 1e-5;
    Context context;
    const Classifiers theirs = LibsvmLearner(options).fit(batch, context);
    const Classifiers ours = fitted_svms(batch, {{"kernel", options.kernel == RBF ? "rbf" : "linear"},
                                                 {"cost", std::to_string(options.cost)},
                                                 {"gamma_factor", std::to_string(options.gamma_factor)},
                                                 {"tolerance", "1e-5"}});
    for (std::size_t t = 0; t < ours.size(); ++t) {
        EXPECT_LT(largest_objective_gap(*ours[t], *theirs[t]), 1e-5) << t;
        const std::vector<ClassId> expected =
            theirs[t]->best_labels(theirs[t]->scores(batch.x, batch.appended));
        EXPECT_GT(std::set(expected.begin(), expected.end()).size(), 1U);
        EXPECT_EQ(ours[t]->best_labels(ours[t]->scores(batch.x, batch.appended)), expected) << t;
    }
}

TaskBatch generated_batch(const Recipe& recipe) {
    const Generated data = generate(recipe);
    return TaskBatch::of_each_target(data.x, data.y);
}

TEST(SvmLearner, GivesWhatLibsvmDoesOnEveryInstructionSet) {
    // The two-class task has more rows than a working set.
    const TaskBatch dense =
        generated_batch({.rows = 600, .numeric = 5, .binary = 3, .class_counts = {2, 5}, .noise = 0.5});
    const TaskBatch sparse = generated_batch({.rows = 150, .numeric = 1, .binary = 40, .sparse = true});
    on_every_instruction_set([&] {
        for (const TaskBatch& batch : {dense, sparse}) {
            expect_what_libsvm_gives(batch, {.cost = 30, .gamma_factor = 16});
            expect_what_libsvm_gives(batch, {.kernel = LINEAR, .cost = 5});
        }
    });
}

TEST(SvmLearner, GivesWhatLibsvmDoesOnManyRowsOnManyClassesAndOnWords) {
    expect_what_libsvm_gives(generated_batch({.rows = 2200, .class_counts = {2}}), {});
    expect_what_libsvm_gives(generated_batch({.rows = 200, .class_counts = {60}, .noise = 2}),
                             {.cost = 10, .gamma_factor = 10});
    expect_what_libsvm_gives(
        generated_batch({.rows = 150, .numeric = 0, .binary = 20000, .density = 0.003, .sparse = true}),
        {.cost = 10, .gamma_factor = 200});
}

TEST(SvmLearner, GivesWhatLibsvmDoesForTheLinksOfAChain) {
    for (const std::size_t columns : {4U, 120U}) {  // distances are computed, and read from the store
        TaskBatch batch = generated_batch({.rows = 640, .numeric = columns, .class_counts = {3, 2}});
        batch.appended =
            generate({.rows = 640, .numeric = 1, .binary = 3, .density = 0.4, .seed = 3}).x.to_dense();
        std::vector<std::size_t> rows = all_rows(560);
        std::ranges::reverse(rows);
        batch.tasks = {{0, 2, rows}, {1, 4, rows}, {1, 0, rows}};
        expect_what_libsvm_gives(batch, {.cost = 3});
    }
}

TEST(SvmLearner, DependsNeitherOnTheBudgetNorOnTheStorage) {
    TaskBatch batch =
        generated_batch({.rows = 700, .numeric = 100, .binary = 20, .class_counts = {2, 30}, .noise = 2});
    batch.appended = generate({.rows = 700, .seed = 3}).x.to_dense();
    batch.tasks.push_back({0, 5});
    Context context;
    ASSERT_NE(KernelStore::of(batch.x, 1, context)->held().data, nullptr);
    const Classifiers held = fitted_svms(batch, {});

    KernelStore::set_budget(1);
    EXPECT_EQ(KernelStore::of(batch.x, 1, context)->held().data, nullptr);
    TaskBatch as_sparse = batch;
    as_sparse.x = to_sparse(batch.x);
    const Classifiers computed = fitted_svms(as_sparse, {});
    KernelStore::set_budget(0);
    for (std::size_t t = 0; t < held.size(); ++t) {
        EXPECT_EQ(dual_objectives(*held[t]), dual_objectives(*computed[t]));
        EXPECT_EQ(held[t]->scores(batch.x, batch.appended), computed[t]->scores(as_sparse.x, batch.appended));
    }
}

TEST(KernelStore, IsSharedByTheUnitsOfAFold) {
    const Features x = generate({}).x;
    const auto work = std::make_shared<SharedWork>();
    Context one;
    Context other;
    SharedWork::attach(one, work);
    SharedWork::attach(other, work);
    EXPECT_EQ(KernelStore::of(x, 1, one), KernelStore::of(x, 5, other));
}

TEST(SvmLearner, IgnoresLargeOffsets) {
    const Generated data = generate({.rows = 200, .class_counts = {2}});
    const auto moved = [&](double all, double odd_rows) {
        Matrix<double> values = data.x.to_dense();
        for (std::size_t i = 0; i < values.rows(); ++i) values(i, 0) += all + (i % 2 == 1 ? odd_rows : 0);
        return Features(values);
    };
    const auto scores = [&](const Features& x, const std::string& kernel) {
        return svm_scores(x, data.y, x, {{"kernel", kernel}, {"tolerance", "1e-6"}});
    };
    for (const char* kernel : {"rbf", "linear"})
        EXPECT_LT(largest_gap(scores(moved(1e9, 0), kernel), scores(data.x, kernel)), 1e-3) << kernel;
    // No centre is near both clusters. At either distance they do not see each other.
    EXPECT_LT(largest_gap(scores(moved(0, 1e4), "rbf"), scores(moved(0, 15), "rbf")), 1e-3);
}

TEST(SvmLearner, AWeightCountsAsCopiesOfItsRow) {
    const Generated data = generate({.rows = 90, .class_counts = {2}, .noise = 1});
    std::vector<double> weights;
    std::vector<std::size_t> copies;
    for (std::size_t i = 0; i < 90; ++i) {
        const std::size_t count = 1 + i % 3 + 2 * std::size_t{data.y(i, 0)};
        weights.push_back(static_cast<double>(count));
        copies.insert(copies.end(), count, i);
    }
    for (const char* gamma : {"auto", "scale"}) {
        const Parameters tight{{"gamma", gamma}, {"tolerance", "1e-6"}};
        const Matrix<double> weighted =
            svm_scores(data.x, data.y.with_metadata({.weights = weights}), data.x, tight);
        EXPECT_LT(largest_gap(weighted, svm_scores(data.x.select_rows(copies), data.y.select_rows(copies),
                                                   data.x, tight)),
                  1e-3);
        EXPECT_GT(largest_gap(weighted, svm_scores(data.x, data.y, data.x, tight)), 0.1);
    }
}

TEST(SvmLearner, ScaleDividesGammaByTheVarianceOfAllValues) {
    // The six values have a mean of 1 and a variance of 2, so with two columns gamma is 1 / 4.
    const Features x(matrix_of({{0.0, 0.0}, {4.0, 0.0}, {1.0, 1.0}}));
    const Targets y(matrix_of<ClassId>({{0}, {1}, {1}}), {2});
    EXPECT_EQ(svm_scores(x, y, x, {{"gamma", "scale"}}), svm_scores(x, y, x, {{"gamma", "0.25"}}));
    EXPECT_EQ(svm_scores(x, y, x, {{"gamma", "Scale"}, {"gamma_factor", "2"}}), svm_scores(x, y, x));
    EXPECT_NE(svm_scores(x, y, x, {{"gamma", "scale"}}), svm_scores(x, y, x));
    EXPECT_THROW(svm_scores(x, y, x, {{"gamma", "wide"}}), InputError);
}

TEST(SvmLearner, AModelHoldsItsSupportVectorsOnce) {
    const auto bytes = [](std::size_t targets) {
        const Generated data =
            generate({.numeric = 100, .class_counts = std::vector<std::size_t>(targets, 2), .noise = 9});
        return saved_fit(*make_method("BR", {{"learner", "svm"}})->fit(data.x, data.y)).size();
    };
    EXPECT_LT(bytes(6), 2 * bytes(1));
}

}  // namespace
}  // namespace mdcbench::testing
