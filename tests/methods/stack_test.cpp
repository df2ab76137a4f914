#include <gtest/gtest.h>

#include "core/learners/early_stopping.hpp"
#include "core/metrics/metric.hpp"
#include "core/model/built_in_method.hpp"
#include "core/numeric/random.hpp"
#include "core/stacking/auto_members.hpp"
#include "core/stacking/pool.hpp"
#include "core/support/fit_progress.hpp"
#include "core/table/targets.hpp"
#include "mdcbench/error.hpp"
#include "mdcbench/metrics.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/mentions.hpp"

namespace mdcbench::testing {
namespace {

MethodSettings stack_of(const std::vector<std::string>& given) {
    return MethodSettings::from_text(find_method("Stack"), given);
}

double out_of_fold_accuracy(const Method& method, const Features& x, const Targets& y) {
    Context context;
    return hamming_score(y.classes(), method.fit(x, y, context, OutOfFold::always).out_of_fold.classes);
}

TEST(EarlyStopping, KeepsTheBestSumAndGoesOnForItsPatience) {
    const Matrix<double> losses =
        matrix_of({{9.0, 5.0, 1.0, 4.0, 4.0, 4.0, 0.0}, {9.0, 5.0, 9.5, 4.0, 5.0, 5.0, 0.0}});
    std::size_t last = 0;
    std::vector<std::size_t> kept;
    const auto step = [&](std::size_t part, std::size_t number) {
        return losses(part, part == 0 ? last = number : number);
    };
    EXPECT_EQ(step_together(2, 7, 2, step, [&] { kept.push_back(last); }), 4U);
    EXPECT_EQ(kept, (std::vector<std::size_t>{0, 1, 3}));
    EXPECT_EQ(last, 5U);
}

TEST(EarlyStopping, KeepsBoostingFromLearningNoise) {
    const Generated noise = generate({.rows = 200, .class_counts = {2}, .noise = 1e6});
    const auto right_in_sample = [&](const char* patience) {
        const auto method = make_method(
            "BR", {{"learner", "boost"}, {"learner.min_leaf", "3"}, {"learner.patience", patience}});
        return hamming_score(noise.y.classes(), method->fit(noise.x, noise.y)->predict(noise.x).classes);
    };
    EXPECT_GT(right_in_sample("0"), 0.95);
    EXPECT_LT(right_in_sample("10"), 0.85);
}

TEST(Pool, WeighsEachTargetsMembersByTheirMerit) {
    const Targets y = generate({.rows = 400, .class_counts = {2, 2}, .noise = 1e6}).y;
    // Member j is right on target j in nine rows of ten, and guesses on the other.
    std::vector members(2, Matrix<double>(400, 4, 0.1));
    Random random(1);
    for (std::size_t i = 0; i < 400; ++i) {
        for (std::size_t j = 0; j < 2; ++j) {
            members[j](i, 2 * j + (i % 10 == 0 ? 1 - y(i, j) : y(i, j))) = 0.9;
            members[1 - j](i, 2 * j + random.below(2)) = 0.9;
        }
    }
    const Pool pool = Pool::fit(members, y);
    const Matrix<double> pooled = pool(members);
    for (std::size_t i = 0; i < 400; ++i) {
        for (std::size_t j = 0; j < 2; ++j) EXPECT_NEAR(pooled(i, 2 * j), members[j](i, 2 * j), 0.05);
    }
}

TEST(Stack, TakesItsMembersAsTextAsJsonOrByTheirPlace) {
    const MethodSettings text = stack_of({"members=forest(trees=7 min_leaf=1), KNN(k=3), forest"});
    EXPECT_EQ(value_text(text.setting("members.1.trees").value), "7");
    EXPECT_EQ(value_text(text.setting("members.3.trees").value), "200");
    EXPECT_EQ(
        stack_of({"members.2.k=3", "members=forest,KNN,forest", "members.1.trees=7", "members.1.min_leaf=1"})
            .to_text(),
        text.to_text());
    EXPECT_EQ(stack_of(text.to_text()).to_text(), text.to_text());
    const Assignment json{
        "members", R"([{"name": "forest", "trees": 7, "min_leaf": 1}, {"name": "KNN", "k": 3}, "forest"])",
        true};
    EXPECT_EQ(MethodSettings(find_method("Stack"), {json}).to_text(), text.to_text());
    for (const char* bad :
         {"members=", "members=forrest", "members=Stack", "members=KNN(trees=3)", "members.3.trees=5"})
        EXPECT_THROW(stack_of({bad}), InputError) << bad;
}

TEST(Stack, IsAboutAsGoodAsItsBestMemberAndReportsItsProgress) {
    const Generated data = generate({.rows = 300, .noise = 0.1});
    const auto stack = stack_of({"members=Majority,logistic,KNN(k=1)"}).make();
    EXPECT_GT(out_of_fold_accuracy(*stack, data.x, data.y),
              out_of_fold_accuracy(*make_method("BR"), data.x, data.y) - 0.02);
    Context context;
    std::vector<double> shares;
    FitProgress::watch(context, [&](double share) { shares.push_back(share); });
    static_cast<void>(stack->fit(data.x, data.y, context));
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_GE(shares.size(), 3U);
    EXPECT_EQ(shares.back(), 1);
}

TEST(Stack, LetsNoMemberFindARowsCopyInItsGroupOrPeriod) {
    // Sixty rows of noise, each four times.
    const Generated distinct = generate({.rows = 60, .numeric = 12, .class_counts = {2}, .noise = 1e6});
    std::vector<std::size_t> copies(240);
    for (std::size_t i = 0; i < copies.size(); ++i) copies[i] = i / 4;
    const Features x = distinct.x.select_rows(copies);
    const Targets y = distinct.y.select_rows(copies);
    for (const std::string member :
         {"extra_trees", "kernel_ridge", "mlp", "boost(patience=20 min_leaf=2)", "KNN(k=1)", "SFAM+"}) {
        const auto stack = stack_of({"members=" + member}).make();
        EXPECT_GT(out_of_fold_accuracy(*stack, x, y), 0.85) << member;
        EXPECT_LT(out_of_fold_accuracy(*stack, x, y.with_metadata({.groups = copies})), 0.7) << member;
        EXPECT_LT(out_of_fold_accuracy(*stack, x, y.with_metadata({.times = {copies.begin(), copies.end()}})),
                  0.7)
            << member;
    }
}

TEST(Auto, DecodesForExactMatchOnRequest) {
    // Without features, each target's likeliest class is 0, but the two are never 0 together.
    Matrix<ClassId> classes(200, 2);
    for (std::size_t i = 0; i < 200; ++i) {
        classes(i, 0) = std::array<ClassId, 10>{0, 0, 0, 0, 1, 1, 1, 2, 2, 2}.at(i % 10);
        classes(i, 1) = i % 10 < 4 ? 1 : 0;
    }
    const Features x(Matrix<double>(200, 1));
    const Targets y(classes, {3, 2});
    const auto each_alone = make_method("Auto", {{"nested", "false"}});
    EXPECT_EQ(exact_match(classes, each_alone->fit(x, y)->predict(x).classes), 0);
    EXPECT_DOUBLE_EQ(
        exact_match(classes, make_method("Auto", {{"decode", "exact_match"}})->fit(x, y)->predict(x).classes),
        0.4);
}

TEST(BlankTargets, CostAMethodOfWholeRowsNoOtherTarget) {
    const Generated data = generate({.rows = 300, .class_counts = {2, 2}, .noise = 0.1});
    // The second target is blank wherever the first has class 1, so whole rows never show that class.
    Matrix<ClassId> classes = data.y.classes();
    for (std::size_t i = 0; i < 300; ++i) classes(i, 1) = classes(i, 0) == 1 ? no_class : classes(i, 1);
    for (const char* name : {"SFAM", "ECC", "CP", "SEEM", "KRAM"}) {
        Context context;
        const Prediction prediction =
            make_method(name)->fit(data.x, {classes, {2, 2}}, context)->predict(data.x);
        EXPECT_GT(dimension_accuracy(data.y.classes(), prediction.classes)[0], 0.85) << name;
        EXPECT_TRUE(context.warnings().empty()) << name;
    }
}

TEST(BlankTargets, EachTargetIsLearntAsIfItStoodAloneOnTheRowsThatHaveIt) {
    const Generated data = generate({.rows = 90});
    Matrix<ClassId> classes = data.y.classes();
    for (std::size_t i = 0; i < 60; ++i) classes(i, i % 2) = no_class;
    const Targets y(classes, data.y.class_counts());
    for (const char* name : {"BR", "BR-boost", "KNN", "Majority"}) {
        Context context;
        const Prediction together = make_method(name)->fit(data.x, y, context)->predict(data.x);
        EXPECT_TRUE(context.warnings().empty());
        for (std::size_t j = 0; j < 2; ++j) {
            const std::vector<std::size_t> rows = rows_with_class(y, j);
            const Targets own = select_dimensions(data.y, std::vector{j}).select_rows(rows);
            EXPECT_EQ(
                together.classes.column(j),
                make_method(name)->fit(data.x.select_rows(rows), own)->predict(data.x).classes.column(0))
                << name;
        }
    }
    Context context;
    static_cast<void>(make_method("CP")->fit(data.x, y, context));
    EXPECT_TRUE(context.warnings().empty()) << "CP fills the blank cells, and leaves no row out";
}

}  // namespace
}  // namespace mdcbench::testing
