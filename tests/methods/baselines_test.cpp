#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "baselines/chains/ecc.hpp"
#include "baselines/chains/esc.hpp"
#include "baselines/pairwise/mdknn.hpp"
#include "baselines/pairwise/seem.hpp"
#include "baselines/simple/knn.hpp"
#include "baselines/simple/majority.hpp"
#include "baselines/transformation/br.hpp"
#include "baselines/transformation/cp.hpp"
#include "mdcbench/error.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/one_task.hpp"

// Each method is compared with a plain reading of its definition, one base learner at a time.

namespace mdcbench::testing {
namespace {

using Tuple = std::vector<ClassId>;

constexpr LogisticLearnerOptions tight{.tolerance = 1e-6};
const SharedLearner converged = make_logistic_learner(tight);

class Baseline : public ::testing::Test {
protected:
    [[nodiscard]] Matrix<ClassId> classes_from(const std::unique_ptr<const Method>& method) const {
        return method->fit(x_, y_)->predict(test_).classes;
    }

    Generated data_ = generate({.rows = 150, .class_counts = {3, 2, 4}, .noise = 0.6});
    const Features& x_ = data_.x;
    const Targets& y_ = data_.y;
    Features test_ = generate({.rows = 60, .seed = 2}).x;
};

/// The tuples that the base learner, fitted to the classes in `set`, gives to the rows of `queries`.
std::vector<Tuple> plain_joint(const Features& x, const Targets& y, const DimensionSet& set,
                               const Features& queries) {
    std::vector<Tuple> rows(y.rows());
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (const std::size_t j : set) rows[i].push_back(y(i, j));
    }
    const std::set<Tuple> distinct(rows.begin(), rows.end());
    std::vector<ClassId> labels(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        labels[i] = static_cast<ClassId>(std::distance(distinct.begin(), distinct.find(rows[i])));
    }
    Context context;
    std::vector<Tuple> predicted;
    const LinearClassifier classifier = learn(x, labels, tight, context);
    for (const ClassId label : classifier.best_labels(classifier.scores(queries, {}))) {
        predicted.push_back(*std::next(distinct.begin(), label));
    }
    return predicted;
}

/// What the classifier of the dimensions j and `partner` says about j; j itself means no partner.
std::vector<ClassId> plain_opinion(const Features& x, const Targets& y, std::size_t j, std::size_t partner,
                                   const Features& queries) {
    const DimensionSet set =
        j == partner ? DimensionSet{j} : DimensionSet{std::min(j, partner), std::max(j, partner)};
    std::vector<ClassId> opinion;
    for (const Tuple& tuple : plain_joint(x, y, set, queries)) opinion.push_back(tuple[j > partner ? 1 : 0]);
    return opinion;
}

Features with_column(const Features& x, const std::function<double(std::size_t)>& value) {
    Matrix<double> wider(x.rows(), x.cols() + 1);
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x.for_each_nonzero(i, [&](std::size_t f, double entry) { wider(i, f) = entry; });
        wider(i, x.cols()) = value(i);
    }
    return Features(wider);
}

Features with_classes(Features x, const std::vector<ClassId>& classes, std::size_t count,
                      ChainEncoding encoding) {
    if (encoding == ChainEncoding::index)
        return with_column(x, [&](std::size_t i) { return classes[i] + 1; });
    for (ClassId a = count == 2 ? 1 : 0; a < count; ++a) {
        x = with_column(x, [&](std::size_t i) { return classes[i] == a; });
    }
    return x;
}

/// Appends the neighbours' class counts in dimension j.
Features with_counts(Features x, const NeighbourLists& neighbours, const Targets& y, std::size_t j) {
    for (ClassId a = 0; a < y.class_counts()[j]; ++a) {
        x = with_column(x, [&](std::size_t i) {
            return std::count_if(neighbours.row(i).begin(), neighbours.row(i).end(),
                                 [&](std::size_t n) { return y(n, j) == a; });
        });
    }
    return x;
}

Features no_columns(std::size_t rows) {
    return Features(Matrix<double>(rows, 0));
}

double right_among(std::span<const std::uint32_t> rows, const std::vector<ClassId>& opinion, const Targets& y,
                   std::size_t j) {
    return static_cast<double>(
        std::count_if(rows.begin(), rows.end(), [&](std::size_t n) { return opinion[n] == y(n, j); }));
}

TEST(JointClasses, AreNumberedInLexicographicOrder) {
    const Targets y(matrix_of<ClassId>({{2, 1, 0}, {0, 0, 3}, {2, 0, 0}, {0, 1, 1}}), {3, 2, 4});
    const JointLabels joint = joint_labels(y, {0, 2});
    EXPECT_EQ(joint.classes.tuples, matrix_of<ClassId>({{0, 1}, {0, 3}, {2, 0}}));
    EXPECT_EQ(joint.classes.counts, (std::vector<std::size_t>{1, 1, 2}));
    EXPECT_EQ(joint.labels, (std::vector<ClassId>{2, 1, 2, 0}));
}

TEST(Votes, TiesGoToTheLowerClass) {
    const Features x(matrix_of({{0.0}, {1.0}, {5.0}, {6.0}}));
    const Targets y(matrix_of<ClassId>({{2}, {1}, {1}, {2}}), {3});
    const Features query(matrix_of({{0.0}}));
    for (const auto& method : {make_majority(), make_knn({.k = 2}), make_knn({.k = 99})}) {
        const Prediction prediction = method->fit(x, y)->predict(query);
        EXPECT_EQ(prediction.classes(0, 0), 1U);
        EXPECT_EQ(prediction.scores, matrix_of({{0.0, 0.5, 0.5}}));
    }
}

TEST(Combinations, ThatNoMachineCouldHoldAreRefused) {
    const Features x(SparseRows{.cols = std::size_t{1} << 31U, .starts = std::vector<std::size_t>(5001)});
    Matrix<ClassId> distinct(5000, 2);
    for (ClassId i = 0; i < 5000; ++i) distinct(i, 0) = i;
    EXPECT_THROW((void)make_cp()->fit(x, Targets(distinct, {5000, 1})), InputError);

    const Targets many(Matrix<ClassId>(10, 1'000'000), std::vector<std::size_t>(1'000'000, 2));
    for (const auto& method : {make_seem(), make_mdknn()}) {
        EXPECT_THROW((void)method->fit(Features(Matrix<double>(10, 1)), many), InputError);
    }
}

TEST_F(Baseline, BrIsTheBaseLearnerOnEachDimension) {
    const std::unique_ptr<const Model> model = make_br(converged)->fit(x_, y_);
    const Prediction prediction = model->predict(test_);
    for (std::size_t j = 0; j < y_.dimensions(); ++j) {
        EXPECT_EQ(prediction.classes.column(j), plain_opinion(x_, y_, j, j, test_));
    }
    Context context;
    const LinearClassifier last = learn(x_, y_.classes().column(2), tight, context);
    EXPECT_NEAR(prediction.scores(7, 3 + 2 + 1), last.scores(test_, {})(7, 1), 1e-3);
    EXPECT_NEAR(model->explain().feature_weights(3 + 2 + 1, 4), last.weights()(4, 1), 1e-3);
}

TEST_F(Baseline, CpIsTheBaseLearnerOnTheCombinationsAndScoresItsChoiceHighest) {
    const Prediction prediction = make_cp(converged)->fit(x_, y_)->predict(test_);
    const std::vector<Tuple> expected = plain_joint(x_, y_, {0, 1, 2}, test_);
    for (std::size_t i = 0; i < test_.rows(); ++i) {
        EXPECT_EQ(Tuple(prediction.classes.row(i).begin(), prediction.classes.row(i).end()), expected[i]);
        const std::span<const double> scores = prediction.scores.row(i);
        EXPECT_EQ(scores[3 + expected[i][1]], *std::max_element(scores.begin(), scores.end()));
    }
}

TEST_F(Baseline, CpExplainsEachDimensionByTheFeatureThatDecidesIt) {
    Matrix<ClassId> classes(x_.rows(), 3);
    for (std::size_t i = 0; i < x_.rows(); ++i) {
        for (std::size_t j = 0; j < 3; ++j) classes(i, j) = (*x_.dense())(i, j) > 0.5 ? 1 : 0;
    }
    const Matrix<double> weights = make_cp()->fit(x_, Targets(classes, {2, 2, 2}))->explain().feature_weights;
    for (std::size_t j = 0; j < 3; ++j) {
        for (std::size_t f = 0; f < x_.cols(); ++f) {
            EXPECT_NEAR(weights(2 * j, f), -weights(2 * j + 1, f), 1e-12);
            EXPECT_EQ(std::abs(weights(2 * j, f)) > weights(2 * j + 1, j) / 2, f == j);
        }
    }
}

TEST_F(Baseline, EccIsTheVoteOfPlainChains) {
    const std::vector<std::size_t> offsets = Shape::of(x_, y_).score_offsets();
    for (const ChainEncoding encoding : {ChainEncoding::one_hot, ChainEncoding::index}) {
        Matrix<double> shares(test_.rows(), offsets.back());
        for (std::size_t member = 0; member < 4; ++member) {
            Random random = member_random(9, member);
            const ChainDraw draw = draw_chain(y_.rows(), y_.dimensions(), 0.67, random);
            EXPECT_EQ(std::set(draw.rows.begin(), draw.rows.end()).size(), 101U);
            const Targets y = y_.select_rows(draw.rows);
            Features x = x_.select_rows(draw.rows);
            Features test = test_;
            for (const std::size_t j : draw.order) {
                const std::vector<ClassId> predicted = plain_opinion(x, y, j, j, test);
                for (std::size_t i = 0; i < test.rows(); ++i) shares(i, offsets[j] + predicted[i]) += 0.25;
                x = with_classes(x, y.classes().column(j), y.class_counts()[j], encoding);
                test = with_classes(test, predicted, y.class_counts()[j], encoding);
            }
        }
        Context context(9);
        const auto ecc = make_ecc({.members = 4, .chain_encoding = encoding, .learner = converged});
        EXPECT_EQ(ecc->fit(x_, y_, context)->predict(test_).scores, shares);
        EXPECT_NE(ecc->fit(x_, y_)->predict(test_).scores, shares) << "the seed has no effect";
    }
}

TEST_F(Baseline, KnnGivesTheSharesAmongTheNearestRows) {
    const NeighbourLists neighbours = brute_force_neighbours(x_, &test_, 8);
    Features counts = no_columns(test_.rows());
    for (std::size_t j = 0; j < y_.dimensions(); ++j) counts = with_counts(counts, neighbours, y_, j);
    Matrix<double> shares = counts.to_dense();
    for (double& share : shares.values()) share /= 8;
    EXPECT_EQ(make_knn()->fit(x_, y_)->predict(test_).scores, shares);
}

TEST(Esc, MeasuresTheDependenceOfMistakes) {
    Matrix<std::uint8_t> mistakes(100, 2);  // 60, 20 and 20 rows with 0, 1 and 2 mistakes
    EXPECT_FALSE(mistake_dependence(mistakes, 4.605));
    for (std::size_t i = 0; i < 30; ++i) mistakes(i, 0) = mistakes(i + 10, 1) = 1;
    EXPECT_LT(
        largest_gap(mistake_dependence(mistakes, 4.605).value(), matrix_of({{0.0, 22.833}, {22.833, 0.0}})),
        1e-3);
    for (std::size_t i = 0; i < 100; ++i) mistakes(i, 1) = 1;
    EXPECT_FALSE(mistake_dependence(mistakes, 4.605));
}

TEST(Esc, AnnealingFindsPlantedSets) {
    Matrix<double> dependence(6, 6);
    for (std::size_t r = 0; r < 6; ++r) {
        for (std::size_t s = 0; s < 6; ++s) dependence(r, s) = r == s ? 0 : r % 3 == s % 3 ? 30 : -20;
    }
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Random random(seed);
        std::set<std::set<std::size_t>> found;
        for (const DimensionSet& set : anneal({{0, 1, 2, 3, 4}, {5}}, dependence, 1000, random)) {
            found.emplace(set.begin(), set.end());
        }
        EXPECT_EQ(found, (std::set<std::set<std::size_t>>{{0, 3}, {1, 4}, {2, 5}}));
    }
}

TEST_F(Baseline, EscMergesDimensionsWhoseMistakesGoTogether) {
    // Twin dimensions err together, so they form one set and the lone member is CP on its rows.
    Matrix<ClassId> twins(y_.rows(), 2);
    for (std::size_t i = 0; i < y_.rows(); ++i) twins(i, 0) = twins(i, 1) = y_(i, 2);
    const Targets y(twins, {4, 4});
    const Matrix<double> expected = make_cp(converged)->fit(x_, y)->explain().feature_weights;
    const auto esc = make_esc({.chains = {.members = 1, .sample_share = 1, .learner = converged}});
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        Context context(seed);
        EXPECT_LT(largest_gap(esc->fit(x_, y, context)->explain().feature_weights, expected), 1e-3);
    }
}

TEST(Seem, StacksOpinionsByTheirAccuracy) {
    std::vector<double> z(6);
    stack_opinion(2, 0.7, std::span(z).first(3));
    stack_opinion(0, 0.4, std::span(z).last(3));
    EXPECT_EQ(z, (std::vector{-0.7, -0.7, 0.7, 0.4, -0.4, -0.4}));
}

TEST_F(Baseline, SeemFollowsItsDefinition) {
    const auto stacked = [&](std::size_t j, const Features* queries) {
        const NeighbourLists neighbours = brute_force_neighbours(x_, queries, 10);
        Features z = no_columns(neighbours.rows());
        for (const std::size_t partner : {j == 0 ? 1U : 0U, j == 2 ? 1U : 2U}) {
            const std::vector<ClassId> record = plain_opinion(x_, y_, j, partner, x_);
            const std::vector<ClassId> opinion =
                queries ? plain_opinion(x_, y_, j, partner, *queries) : record;
            for (ClassId a = 0; a < y_.class_counts()[j]; ++a) {
                z = with_column(z, [&](std::size_t i) {
                    return right_among(neighbours.row(i), record, y_, j) / (opinion[i] == a ? 10 : -10);
                });
            }
        }
        return z;
    };
    const Matrix<ClassId> classes = classes_from(make_seem({.learner = converged}));
    for (std::size_t j = 0; j < y_.dimensions(); ++j) {
        EXPECT_EQ(classes.column(j), plain_opinion(stacked(j, nullptr), y_, j, j, stacked(j, &test_)));
    }
}

TEST_F(Baseline, MdknnFollowsItsDefinition) {
    const NeighbourLists own = brute_force_neighbours(x_, nullptr, 10);
    const NeighbourLists near = brute_force_neighbours(x_, &test_, 10);
    std::vector<std::uint32_t> all(y_.rows());
    std::iota(all.begin(), all.end(), 0U);
    const Matrix<ClassId> classes = classes_from(make_mdknn({.learner = converged}));
    for (std::size_t j = 0; j < y_.dimensions(); ++j) {
        std::vector<std::pair<double, double>> best(test_.rows(), {-1, -1});
        std::vector<ClassId> expected(test_.rows());
        for (const std::size_t partner : {j == 0 ? 1U : 0U, j == 2 ? 1U : 2U}) {
            const auto counts = [&](const NeighbourLists& lists) {
                return with_counts(with_counts(no_columns(lists.rows()), lists, y_, j), lists, y_, partner);
            };
            const std::vector<ClassId> record = plain_opinion(counts(own), y_, j, partner, counts(own));
            const std::vector<ClassId> opinion = plain_opinion(counts(own), y_, j, partner, counts(near));
            for (std::size_t i = 0; i < test_.rows(); ++i) {
                const std::pair merit(right_among(near.row(i), record, y_, j),
                                      right_among(all, record, y_, j));
                if (merit <= best[i]) continue;
                best[i] = merit;
                expected[i] = opinion[i];
            }
        }
        EXPECT_EQ(classes.column(j), expected);
    }
}

}  // namespace
}  // namespace mdcbench::testing
