#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>

#include "baselines/multilabel/rakel.hpp"
#include "core/model/method.hpp"
#include "core/model/thresholds.hpp"
#include "core/support/lists.hpp"
#include "core/table/targets.hpp"
#include "mdcbench/methods.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/mentions.hpp"
#include "tests/support/refusal.hpp"

// ML-kNN, RAkEL and the thresholds.

namespace mdcbench::testing {
namespace {

const Recipe five_labels{.rows = 150, .numeric = 6, .class_counts = {2, 2, 2, 2, 2}};

Prediction on_new_rows(std::string_view method, const Parameters& parameters, const Generated& data) {
    const Features rows = generate({.rows = 300, .numeric = data.x.cols(), .seed = 9}).x;
    return make_method(method, parameters)->fit(data.x, data.y)->predict(rows);
}

TEST(MlKnn, IsBayesRuleOnTheCountsOfNeighbours) {
    const Generated data = generate(five_labels);
    const Features rows = generate({.rows = 30, .numeric = 6, .seed = 9}).x;
    constexpr std::size_t k = 4;
    constexpr double s = 0.5;
    const Prediction prediction =
        make_method("ML-kNN", {{"k", "4"}, {"smoothing", "0.5"}})->fit(data.x, data.y)->predict(rows);
    const NeighbourLists own = brute_force_neighbours(data.x, nullptr, k);
    const NeighbourLists of_rows = brute_force_neighbours(data.x, &rows, k);
    for (std::size_t j = 0; j < data.y.dimensions(); ++j) {
        const auto count = [&](std::span<const std::uint32_t> neighbours) {
            return std::ranges::count_if(neighbours, [&](std::size_t n) { return data.y(n, j) == 1; });
        };
        for (std::size_t i = 0; i < rows.rows(); ++i) {
            const auto joint = [&](ClassId value) {
                double n = 0;
                double h = 0;
                for (std::size_t t = 0; t < data.y.rows(); ++t) {
                    n += data.y(t, j) == value ? 1 : 0;
                    h += data.y(t, j) == value && count(own.row(t)) == count(of_rows.row(i)) ? 1 : 0;
                }
                return (s + n) / (2 * s + 150) * (s + h) / (s * (k + 1) + n);
            };
            EXPECT_NEAR(prediction.scores(i, 2 * j + 1), joint(1) / (joint(0) + joint(1)), 1e-12);
            EXPECT_EQ(prediction.classes(i, j), joint(1) > joint(0) ? 1U : 0U);
        }
    }
}

std::vector<std::size_t> uses_of_labels(const std::vector<DimensionSet>& sets, std::size_t q) {
    std::vector<std::size_t> uses(q);
    for (const DimensionSet& set : sets) {
        for (const std::size_t j : set) ++uses.at(j);
    }
    return uses;
}

TEST(Rakel, OverlappingSetsAreDistinctAndHoldEveryLabel) {
    Random random(1);
    // q, k, the sets that are asked for, and those that are given
    for (const auto& [q, k, asked, given] : std::vector<std::array<std::size_t, 4>>{
             {53, 3, 106, 106}, {5, 3, 10, 10}, {4, 3, 8, 4}, {2, 3, 4, 1}, {7, 3, 1, 3}, {200, 100, 9, 9}}) {
        for (int draw = 0; draw < 50; ++draw) {
            const std::vector<DimensionSet> sets = overlapping_label_sets(q, k, asked, random);
            ASSERT_EQ(sets.size(), given);
            ASSERT_EQ(std::set(sets.begin(), sets.end()).size(), given);
            ASSERT_GT(std::ranges::min(uses_of_labels(sets, q)), 0U);
            for (const DimensionSet& set : sets)
                ASSERT_EQ(std::set(set.begin(), set.end()).size(), std::min(k, q));
        }
    }
}

TEST(Rakel, DisjointSetsLeaveNoLabelAlone) {
    Random random(1);
    const auto sizes = [&](std::size_t q, std::size_t k) {
        const std::vector<DimensionSet> sets = disjoint_label_sets(q, k, random);
        EXPECT_EQ(uses_of_labels(sets, q), std::vector<std::size_t>(q, 1));
        std::vector<std::size_t> all = mapped(sets, [](const DimensionSet& set) { return set.size(); });
        std::ranges::sort(all);
        return all;
    };
    EXPECT_EQ(sizes(14, 3), (std::vector<std::size_t>{2, 3, 3, 3, 3}));
    EXPECT_EQ(sizes(7, 3), (std::vector<std::size_t>{3, 4}));
    EXPECT_EQ(sizes(3, 1), (std::vector<std::size_t>{1, 1, 1}));
    EXPECT_EQ(sizes(1, 3), (std::vector<std::size_t>{1}));
}

TEST(Rakel, ItsExtremesAreThePowersetAndBinaryRelevance) {
    for (const Generated& data : {generate(five_labels), generate({.class_counts = {3, 2, 4}})}) {
        for (const std::string learner : {"logistic", "svm", "forest"}) {
            SCOPED_TRACE(learner);
            const Prediction cp = on_new_rows("CP", {{"learner", learner}}, data);
            const Prediction br = on_new_rows("BR", {{"learner", learner}}, data);
            ASSERT_NE(cp.classes, br.classes);
            for (const std::string disjoint : {"false", "true"}) {
                const auto rakel = [&](const std::string& k) {
                    return on_new_rows("RAkEL", {{"learner", learner}, {"disjoint", disjoint}, {"k", k}},
                                       data);
                };
                EXPECT_EQ(rakel("5").classes, cp.classes);
                EXPECT_EQ(rakel("1").classes, br.classes);
            }
        }
    }
}

TEST(Rakel, ScoresAreTheVotesOfPowersetsAndHalfOfThemSwitchALabelOn) {
    // Of five labels there are ten sets of three, so all are drawn, and each label has six votes.
    Generated data = generate(five_labels);
    data.y = Targets(data.y.classes(), data.y.class_counts(), {1, 0, 1, 0, 1});
    Random random(1);
    Matrix<double> votes(300, 5);
    for (const DimensionSet& set : overlapping_label_sets(5, 3, 10, random)) {
        const Prediction member = on_new_rows("CP", {}, {data.x, select_dimensions(data.y, set)});
        for (std::size_t i = 0; i < votes.rows(); ++i) {
            for (std::size_t at = 0; at < 3; ++at)
                votes(i, set[at]) += member.classes(i, at) == data.y.positive()[set[at]] ? 1 : 0;
        }
    }
    ASSERT_GT(std::ranges::count(votes.values(), 3), 5);
    const Prediction rakel = on_new_rows("RAkEL", {}, data);
    for (std::size_t i = 0; i < votes.rows(); ++i) {
        for (std::size_t j = 0; j < 5; ++j) {
            EXPECT_DOUBLE_EQ(rakel.scores(i, 2 * j + data.y.positive()[j]), votes(i, j) / 6);
            EXPECT_EQ(rakel.classes(i, j) == data.y.positive()[j], votes(i, j) >= 3);
        }
    }
}

TEST(Thresholds, WorkedExamples) {
    const Matrix<double> p = matrix_of({{.9, .8}, {.6, .7}, {.4, .65}, {.3, .1}, {.2, .1}, {.1, .05}});
    const Targets y(matrix_of<ClassId>({{1, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 0}, {0, 0}}), {2, 2});
    const auto expect = [&](ThresholdRule rule, const Targets& truth, double first, double second) {
        const std::vector<double> thresholds = fit_thresholds(rule, p, truth);
        EXPECT_NEAR(thresholds[0], first, 1e-8);
        EXPECT_NEAR(thresholds[1], second, 1e-8);
    };
    expect(ThresholdRule::prevalence, y, 0.35, 0.75);
    expect(ThresholdRule::cardinality, y, 0.625, 0.625);
    expect(ThresholdRule::f1, y, 0.625, 0.625);  // both have under five positive rows
    expect(ThresholdRule::prevalence, y.with_metadata({.weights = {1, 2, 1, 1, 1, 1}}), 0.5, 0.75);
    // The first label is off where it is 1. The second is never on, and its cells are no reason to be.
    const Targets other(matrix_of<ClassId>({{1, 0}, {0, 0}, {no_class, 0}, {1, 0}, {1, 0}, {0, 0}}), {2, 2},
                        {0, 1});
    expect(ThresholdRule::prevalence, other, 0.45, 1);
    expect(ThresholdRule::cardinality, other, 0.75, 1);
}

TEST(Thresholds, NoOtherGivesALabelABetterF1) {
    Random random(3);
    Matrix<double> p(60, 20);
    Matrix<ClassId> on(60, 20);
    for (std::size_t at = 0; at < p.values().size(); ++at) {
        p.values()[at] = static_cast<double>(random.below(11)) / 10;
        on.values()[at] = random.uniform() < 0.1 + p.values()[at] / 2 ? 1 : 0;
    }
    const std::vector<double> thresholds =
        fit_thresholds(ThresholdRule::f1, p, Targets(on, std::vector<std::size_t>(20, 2)));
    for (std::size_t j = 0; j < p.cols(); ++j) {
        const auto f1 = [&](double t) {
            double both = 0;
            double either = 0;
            for (std::size_t i = 0; i < p.rows(); ++i) {
                both += p(i, j) > t ? on(i, j) : 0;
                either += on(i, j) + (p(i, j) > t ? 1 : 0);
            }
            return 2 * both / either;
        };
        for (double t = -0.05; t < 1.1; t += 0.1) {
            EXPECT_LE(f1(t), f1(thresholds[j]));
            EXPECT_TRUE(t < thresholds[j] + 0.06 || f1(t) < f1(thresholds[j]));
        }
    }
}

TEST(Thresholds, AreFittedOutOfFoldKeepTheScoresAndAreSaved) {
    Generated data = generate(five_labels);
    data.y = Targets(data.y.classes(), data.y.class_counts(), {1, 0, 1, 0, 1});
    const Features rows = generate({.rows = 300, .numeric = 6, .seed = 9}).x;
    const Shape shape = Shape::of(data.x, data.y);
    const auto of_labels = [&](const Prediction& prediction) {
        const Matrix<double> all = probabilities_of(prediction, shape);
        Matrix<double> p(all.rows(), 5);
        for (std::size_t i = 0; i < p.rows(); ++i) {
            for (std::size_t j = 0; j < 5; ++j) p(i, j) = all(i, 2 * j + data.y.positive()[j]);
        }
        return p;
    };
    for (const char* name : {"BR", "ML-kNN", "RAkEL", "BR-forest"}) {
        Context context;
        const FitResult plain = make_method(name)->fit(data.x, data.y, context, OutOfFold::always);
        const Prediction before = plain.model->predict(rows);
        const Matrix<double> p = of_labels(before);
        bool changed = false;
        for (const auto& [word, rule] : {std::pair("cardinality", ThresholdRule::cardinality),
                                         {"prevalence", ThresholdRule::prevalence},
                                         {"f1", ThresholdRule::f1}}) {
            SCOPED_TRACE(std::string(name) + " " + word);
            const auto method = make_method(name, {{"threshold", word}});
            ArchiveWriter saved;
            method->fit(data.x, data.y)->save(saved);
            ArchiveReader archive(saved.bytes());
            const Prediction after = method->load(archive, shape)->predict(rows);
            EXPECT_EQ(after.scores, before.scores);
            changed |= after.classes != before.classes;
            const std::vector<double> t = fit_thresholds(rule, of_labels(plain.out_of_fold), data.y);
            for (std::size_t i = 0; i < p.rows(); ++i) {
                for (std::size_t j = 0; j < 5; ++j)
                    ASSERT_EQ(after.classes(i, j) == data.y.positive()[j], p(i, j) > t[j] + 1e-13);
            }
        }
        EXPECT_TRUE(changed) << name;
    }
}

TEST(Thresholds, RefuseOtherDataAndAnotherRule) {
    const Generated data = generate({.class_counts = {2, 3}});
    EXPECT_MENTIONS(refusal_of([&] {
                        return make_method("BR", {{"threshold", "f1"}})->fit(data.x, data.y);
                    }),
                    "threshold: is for multi-label data, and a target has 3 classes");
    EXPECT_MENTIONS(refusal_of([] {
                        return make_method("BR", {{"threshold", "f1"}, {"balanced", "true"}});
                    }),
                    "and so does balanced=true");
}

}  // namespace
}  // namespace mdcbench::testing
