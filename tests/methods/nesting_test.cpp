#include "core/model/nesting.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "core/model/decisions.hpp"
#include "core/model/model_file.hpp"
#include "core/numeric/random.hpp"
#include "mdcbench/pipeline.hpp"

namespace mdcbench::testing {
namespace {

using ClassRow = std::vector<ClassId>;
using TargetPairs = std::set<std::pair<std::size_t, std::size_t>>;

ClassId drawn_below(Random& random, ClassId count) {
    return static_cast<ClassId>(random.uniform() * count);
}

Targets drawn_targets(std::size_t rows, std::vector<std::size_t> counts,
                      const std::function<ClassRow(Random&)>& draw, RowMetadata metadata = {}) {
    Random random(7);
    Matrix<ClassId> classes(rows, counts.size());
    for (std::size_t i = 0; i < rows; ++i) std::ranges::copy(draw(random), classes.row(i).begin());
    return {std::move(classes), std::move(counts), {}, std::move(metadata)};
}

TargetPairs nested_in(const Targets& y) {
    TargetPairs found;
    const Nesting nesting = Nesting::fit(y);
    for (const NestedPair& pair : nesting.pairs()) found.emplace(pair.parent, pair.child);
    return found;
}

/// A chain of 3, 7 and 13 classes, whose last classes are "other" under any parent; a second child of the
/// first target; and a target on its own.
ClassRow catalogue_row(Random& random) {
    const ClassId leaf = drawn_below(random, 12);
    const ClassId middle = random.uniform() < 0.1 ? 6 : leaf / 2;
    return {leaf / 4, middle, random.uniform() < 0.2 ? 12 : leaf, leaf / 4 * 2 + drawn_below(random, 2),
            drawn_below(random, 3)};
}

Targets catalogue(std::size_t rows) {
    return drawn_targets(rows, {3, 7, 13, 6, 3}, catalogue_row);
}

TEST(Nesting, FindsChainsAndSiblingsButNoOtherTarget) {
    const TargetPairs found = nested_in(catalogue(2000));
    for (const auto& pair : TargetPairs{{0, 1}, {1, 2}, {0, 2}, {0, 3}}) EXPECT_TRUE(found.contains(pair));
    for (const auto& [parent, child] : found) EXPECT_TRUE(parent != 4 && child != 4);
}

TEST(Nesting, BearsALargeSharedChildAndAFewMisfiledRows) {
    const auto children = [](double shared, double misfiled) {
        return drawn_targets(1000, {5, 16}, [=](Random& random) -> ClassRow {
            const ClassId child = drawn_below(random, 15);
            return {random.uniform() < misfiled ? drawn_below(random, 5) : child / 3,
                    random.uniform() < shared ? 15 : child};
        });
    };
    EXPECT_EQ(nested_in(children(0.4, 0)), (TargetPairs{{0, 1}}));
    EXPECT_EQ(nested_in(children(0, 0.02)), (TargetPairs{{0, 1}}));
    EXPECT_TRUE(nested_in(children(0, 0.6)).empty());
}

TEST(Nesting, IsNotFooledByFewRowsOrFewGroups) {
    const auto independent = [](Random& random) {
        return ClassRow{drawn_below(random, 8), drawn_below(random, 40)};
    };
    for (const std::size_t rows : {1U, 5U, 20U, 60U, 200U, 600U})
        EXPECT_TRUE(nested_in(drawn_targets(rows, {8, 40}, independent)).empty()) << rows;

    RowMetadata metadata;
    Matrix<ClassId> classes(300, 2);
    for (ClassId i = 0; i < 300; ++i) {
        classes(i, 0) = i % 2;
        classes(i, 1) = i % 6;
        metadata.groups.push_back(i % 6);
    }
    EXPECT_FALSE(nested_in(Targets(classes, {2, 6})).empty());
    EXPECT_TRUE(nested_in(Targets(classes, {2, 6}, {}, metadata)).empty());
}

TEST(Nesting, AParentWhoseChildIsAlwaysBlankCanStillBeAnswered) {
    const Nesting nesting = Nesting::fit(drawn_targets(300, {3, 4}, [](Random& random) -> ClassRow {
        const ClassId child = drawn_below(random, 6);
        return {child / 2, child < 4 ? child : no_class};
    }));
    ASSERT_EQ(nesting.pairs().size(), 1U);
    ClassRow classes{2, 0};
    nesting.mend(std::vector{0.1, 0.1, 0.8, 0.7, 0.1, 0.1, 0.1}, {}, {}, classes);
    EXPECT_EQ(classes, (ClassRow{2, 0}));
}

TEST(Nesting, MendsToTheBestCombinationThatBruteForceFinds) {
    const Targets y = catalogue(2000);
    const Nesting nesting = Nesting::fit(y);
    const std::vector<std::size_t> offsets = Shape{0, y.class_counts()}.score_offsets();
    std::set<std::array<std::size_t, 4>> seen;
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (const NestedPair& pair : nesting.pairs())
            seen.insert({pair.parent, pair.child, y(i, pair.parent), y(i, pair.child)});
    }
    const auto exists = [&](const ClassRow& row) {
        return std::ranges::all_of(nesting.pairs(), [&](const NestedPair& pair) {
            return seen.contains({pair.parent, pair.child, row[pair.parent], row[pair.child]});
        });
    };
    Random random(1);
    for (std::size_t trial = 0; trial < 60; ++trial) {
        std::vector<double> worth(offsets.back());
        for (double& value : worth) value = random.uniform();
        ClassRow classes(5);
        choose_classes(worth, {}, offsets, classes);
        ClassRow known(5, no_class);
        const std::size_t given = trial % 6;
        if (given < 5) classes[given] = known[given] = y(trial, given);

        ClassRow best;
        double most = 0;
        for (ClassId code = 0; code < 3 * 7 * 13 * 6; ++code) {
            const ClassRow row{code % 3, code / 3 % 7, code / 21 % 13, code / 273, classes[4]};
            double sum = 0;
            for (std::size_t j = 0; j < 4; ++j) sum += worth[offsets[j] + row[j]];
            if (sum <= most || (given < 5 && row[given] != known[given]) || !exists(row)) continue;
            best = row;
            most = sum;
        }
        nesting.mend(worth, {}, known, classes);
        EXPECT_EQ(classes, best) << trial;
    }
}

/// A parent and its child, of which the features say little. Some cells of each are blank.
class NestedTable : public ::testing::Test {
protected:
    static Frame table(std::uint64_t seed, bool with_parents = true, bool with_children = true) {
        Random random(seed);
        std::vector<double> hints;
        std::vector<std::string> parents;
        std::vector<std::string> children;
        for (int i = 0; i < 400; ++i) {
            // The commonest parent has many rare children, and another has the commonest child.
            const ClassId parent = random.uniform() < 0.6 ? 0 : 1;
            const std::string name(1, "ab"[parent]);
            hints.push_back(random.uniform() + 0.3 * parent);
            parents.push_back(with_parents && i % 11 != 0 ? name : "");
            const std::string child = name + std::to_string(drawn_below(random, parent == 0 ? 6 : 1));
            children.push_back(with_children && i % 7 != 1 ? child : "");
        }
        Frame frame;
        frame.add_numbers("hint", hints);
        frame.add_categories("parent", parents);
        frame.add_categories("child", children);
        return frame;
    }

    static Pipeline trained(const std::string& method, const Parameters& parameters) {
        const Pipeline fitted =
            Pipeline::fit(*make_method(method, parameters), table(1), {.targets = {"parent", "child"}});
        return pipeline_from_bytes(model_bytes(fitted));
    }

    static std::size_t impossible(const Pipeline& pipeline, const Frame& rows,
                                  const PredictOptions& options = {}) {
        const Matrix<ClassId> answers = pipeline.predict(rows, options).classes;
        const std::vector<std::vector<std::string>> names = pipeline.class_names();
        std::size_t count = 0;
        for (std::size_t i = 0; i < answers.rows(); ++i) {
            if (answers(i, 0) == no_class || answers(i, 1) == no_class) continue;
            count += names[1][answers(i, 1)].starts_with(names[0][answers(i, 0)]) ? 0U : 1U;
        }
        return count;
    }
};

TEST_F(NestedTable, AutoAnswersOnlyPairsThatExistUnlessToldOtherwise) {
    EXPECT_GT(impossible(trained("Auto", {{"seconds", "0.01"}, {"nested", "false"}}), table(2)), 50U);
    const Pipeline pipeline = trained("Auto", {{"seconds", "0.01"}});
    EXPECT_EQ(impossible(pipeline, table(2)), 0U);
    EXPECT_EQ(impossible(pipeline, table(2), {.max_error = 0.6}), 0U);
    EXPECT_EQ(impossible(pipeline, table(2, true, false), {.known = true}), 0U);
    EXPECT_EQ(impossible(pipeline, table(2, false, true), {.known = true}), 0U);
}

TEST_F(NestedTable, EveryDecisionAndKindOfScoreRespectsIt) {
    EXPECT_GT(impossible(trained("BR", {}), table(2)), 50U);
    for (const char* method : {"BR", "KNN", "ECC", "gMML", "Majority"}) {
        for (Parameters parameters :
             std::vector<Parameters>{{}, {{"balanced", "true"}}, {{"decode", "exact_match"}}}) {
            parameters["nested"] = "true";
            const Pipeline pipeline = trained(method, parameters);
            EXPECT_EQ(impossible(pipeline, table(2)), 0U) << method;
            EXPECT_EQ(impossible(pipeline, table(2, true, false), {.known = true}), 0U) << method;
        }
    }
}

}  // namespace
}  // namespace mdcbench::testing
