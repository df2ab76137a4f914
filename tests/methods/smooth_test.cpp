#include <gtest/gtest.h>

#include "core/learners/smooth/network.hpp"
#include "core/learners/smooth/ridge_path.hpp"
#include "core/learners/smooth/squashing.hpp"
#include "core/numeric/log_linear.hpp"
#include "core/numeric/sparse.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"
#include "core/table/folds.hpp"
#include "mdcbench/methods.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/liblinear.hpp"

namespace mdcbench::testing {
namespace {

/// W and then b, from the normal equations.
Matrix<double> plain_ridge(const Matrix<double>& basis, const Matrix<double>& metric, double penalty,
                           const Matrix<double>& y) {
    const Matrix<double> design = with_ones(basis);
    Matrix<double> gram = multiply_transposed(design, design);
    for (std::size_t a = 0; a < metric.rows(); ++a) {
        for (std::size_t b = 0; b < metric.cols(); ++b) gram(a, b) += penalty * metric(a, b);
    }
    return solve_shifted(gram, 0, multiply_transposed(design, y));
}

void expect_refits(const Matrix<double>& metric, const RowLists& units) {
    const Generated data = generate({.rows = 24, .numeric = 3});
    const Matrix<double> basis = data.x.to_dense();
    const Matrix<double> y = class_indicators(data.y, ClassColumns(data.y).classes());
    const RidgePath path([&](std::span<const std::size_t> rows) { return data.x.select_rows(rows); }, 3,
                         metric, y);
    const std::vector penalties{0.01, 2.0};
    const std::vector<Matrix<double>> out_of_fold = path.out_of_fold(penalties, units);
    const Matrix<double> plain =
        metric.empty() ? matrix_of({{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}}) : metric;
    for (std::size_t p = 0; p < penalties.size(); ++p) {
        EXPECT_LT(largest_gap(path.weights(penalties[p]), plain_ridge(basis, plain, penalties[p], y)), 1e-5);
        for (const std::vector<std::size_t>& unit : units.empty() ? rows_by_group(all_rows(24)) : units) {
            std::vector<std::size_t> others = all_rows(24);
            std::erase_if(others, [&](std::size_t i) { return std::ranges::binary_search(unit, i); });
            const Matrix<double> refit =
                plain_ridge(basis.select_rows(others), plain, penalties[p], y.select_rows(others));
            EXPECT_LT(largest_gap(out_of_fold[p].select_rows(unit),
                                  multiply(with_ones(basis.select_rows(unit)), refit)),
                      1e-5);
        }
    }
}

TEST(RidgePath, GivesWhatARefitWithoutEachRowOrGroupWould) {
    // The groups are both smaller and larger than the basis is wide.
    const RowLists groups = rows_by_group(
        std::vector<std::size_t>{0, 1, 2, 3, 3, 3, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 5, 3, 5, 5, 5, 6, 6});
    for (const Matrix<double>& metric :
         {Matrix<double>(), matrix_of({{2.0, 0.5, 0.0}, {0.5, 1.0, 0.3}, {0.0, 0.3, 1.0}})}) {
        expect_refits(metric, {});
        expect_refits(metric, groups);
    }
}

TEST(Network, HasTheGradientOfFiniteDifferences) {
    const Generated data = generate({.rows = 9, .numeric = 2, .binary = 3, .density = 0.4});
    const ClassColumns columns(data.y);
    const NetworkLayout layout(5, 6, columns.size());
    const std::vector<std::size_t> rows = all_rows(9);
    Random random(3);
    std::vector<float> weights(layout.size());
    for (std::size_t layer = 0; layer < NetworkLayout::layers; ++layer) {
        for (std::size_t at = layout.first(layer); at < layout.first(layer + 1); at += layout.stride(layer))
            std::generate_n(&weights[at], layout.outputs(layer),
                            [&] { return static_cast<float>(0.5 * random.normal()); });
    }
    for (const Features& x : {data.x, to_sparse(data.x)}) {
        NetworkPass pass(layout, columns);
        const auto loss_with = [&](std::size_t at, float step) {
            std::vector<float> moved = weights;
            moved[at] += step;
            pass.forward(moved, x, rows);
            double loss = 0;
            for (std::size_t cell = 0; cell < 18; ++cell)
                loss -= std::log(
                    pass.probabilities(cell / 2)[columns.column(cell % 2, data.y(cell / 2, cell % 2))]);
            return loss;
        };
        std::vector<float> gradients(weights.size());
        pass.forward(weights, x, rows);
        pass.backward(weights, data.y, gradients);
        EXPECT_GT(std::ranges::count_if(gradients, [](float g) { return std::abs(g) > 0.1F; }), 30);
        for (std::size_t at = 0; at < weights.size(); ++at)
            ASSERT_NEAR(gradients[at], (loss_with(at, 1e-3F) - loss_with(at, -1e-3F)) / 2e-3, 0.01) << at;
    }
}

TEST(KernelRidge, ALinearKernelNeedsNoMemoryForItsCentres) {
    // With fewer columns than centres it regresses on the columns, and keeps no training row.
    const Generated data = generate({.rows = 20'000, .numeric = 3, .class_counts = {2}});
    const auto saved_with = [&](const std::string& centres) {
        ArchiveWriter archive;
        make_method("BR",
                    {{"learner", "kernel_ridge"}, {"learner.kernel", "linear"}, {"learner.centres", centres}})
            ->fit(data.x, data.y)
            ->save(archive);
        return archive.bytes();
    };
    const std::string saved = saved_with("20000");
    EXPECT_LT(saved.size(), 1000U);
    EXPECT_EQ(saved, saved_with("3"));
}

TEST(Squashing, StandardisesAllButIndicatorsAndBoundsTheFarOut) {
    const Squashing squashing(Features(matrix_of({{10.0, 0.0}, {30.0, 1.0}, {10.0, 1.0}, {30.0, 0.0}})));
    const Matrix<double> found =
        squashing.apply(Features(matrix_of({{50.0, 1.0}, {-1e300, 0.0}}))).to_dense();
    const double half = 0.5 / std::sqrt(1 + 1.0 / 64);
    EXPECT_LT(largest_gap(found, matrix_of({{2.4, half}, {-4.0, -half}})), 1e-12);
}

TEST(LogLinear, NoPointOfAGridWithinTheBoundsIsBetter) {
    Random random(8);
    std::vector terms(2, Matrix<double>(40, 3));
    std::vector<ClassId> labels;
    for (const double second : {0.5, -1.0}) {  // a misleading term ends at its bound
        labels.clear();
        for (std::size_t i = 0; i < 40; ++i) {
            labels.push_back(static_cast<ClassId>(random.below(3)));
            for (std::size_t k = 0; k < 3; ++k) {
                terms[0](i, k) = random.normal() + (k == labels[i] ? 1 : 0);
                terms[1](i, k) = random.normal() + (k == labels[i] ? second : 0);
            }
        }
        const auto loss = [&](double a, double b) {
            double sum = 2 * ((a - 0.5) * (a - 0.5) + (b - 0.5) * (b - 0.5));
            for (std::size_t i = 0; i < 40; ++i) {
                const auto odds = [&](std::size_t k) {
                    return std::exp(a * terms[0](i, k) + b * terms[1](i, k));
                };
                sum -= std::log(odds(labels[i]) / (odds(0) + odds(1) + odds(2)));
            }
            return sum;
        };
        const std::vector<double> found =
            fit_log_linear(terms, labels, std::vector(40, 1.0), std::vector(2, WeightPrior{0.5, 2, 2}));
        EXPECT_EQ(found[1] == 0, second < 0);
        for (int a = 0; a <= 40; ++a) {
            for (int b = 0; b <= 40; ++b)
                ASSERT_LE(loss(found[0], found[1]), loss(a / 20.0, b / 20.0) + 1e-4);
        }
    }
}

/// For one target with two classes.
std::vector<double> log_odds_by(const std::string& learner, const Features& x, const Targets& y) {
    const Matrix<double> p = make_method("BR", {{"learner", learner}})->fit(x, y)->predict(x).scores;
    return mapped(all_rows(x.rows()), [&](std::size_t i) { return std::log(p(i, 1) / p(i, 0)); });
}

/// Pearson's, which a calibration's slope and offset leave as it is.
double correlation_of(std::vector<double> a, std::vector<double> b) {
    for (std::vector<double>* values : {&a, &b}) {
        const double mean = std::reduce(values->begin(), values->end()) / static_cast<double>(values->size());
        for (double& value : *values) value -= mean;
    }
    return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

TEST(LinearSvm, GivesLiblinearsDecisionValuesAtOneOfItsCosts) {
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        const Generated data =
            generate({.rows = 300, .numeric = 0, .binary = 100, .class_counts = {2}, .seed = seed});
        Matrix<double> scaled = data.x.to_dense();
        scale(scaled, 0.6);
        const Features seen(std::move(scaled));
        const std::vector<double> ours = log_odds_by("linear_svm", data.x, data.y);
        const auto agreement = [&](double cost) {
            const LinearClassifier peer =
                LiblinearRows(seen).train(data.y.classes().values(), L2R_L2LOSS_SVC_DUAL, 1e-6, cost);
            return correlation_of(ours, peer.scores(seen, {}).column(1));
        };
        constexpr double close = 0.99;
        EXPECT_GT(std::max({agreement(0.04), agreement(0.16), agreement(0.64)}), close);
        EXPECT_LT(agreement(100), close) << "any cost would pass";
    }
}

TEST(NaiveBayes, GivesTheLogRatioOfTheClassesSmoothedFrequencies) {
    const Generated data = generate({.rows = 200, .numeric = 2, .binary = 30, .class_counts = {2}});
    const Matrix<double> x = data.x.to_dense();
    Matrix<double> counts(2, x.cols(), 0.02);
    for (std::size_t i = 0; i < x.rows(); ++i) add_scaled(counts.row(data.y(i, 0)), 1, x.row(i));
    const std::vector<double> totals = column_sums(transposed(counts));
    const std::vector<double> ratios = mapped(all_rows(x.cols()), [&](std::size_t j) {
        return std::log(counts(1, j) / totals[1]) - std::log(counts(0, j) / totals[0]);
    });
    const auto plain = mapped(all_rows(x.rows()), [&](std::size_t i) { return dot(x.row(i), ratios); });
    EXPECT_GT(correlation_of(log_odds_by("naive_bayes", data.x, data.y), plain), 1 - 1e-9);
}

TEST(NaiveBayes, KeepsNothingOfAClassWithUnderFiveRows) {
    const Generated data = generate({.rows = 100, .numeric = 0, .binary = 30, .class_counts = {2}});
    Matrix<ClassId> classes = data.y.classes();
    for (std::size_t i = 0; i < 4; ++i) classes(i, 0) = 2 + i % 2;
    Matrix<double> words(30, 30);
    add_to_diagonal(words, 1);
    const auto model = make_method("BR", {{"learner", "naive_bayes"}})->fit(data.x, Targets(classes, {4}));
    const Matrix<double> p = model->predict(Features(words)).scores;
    EXPECT_EQ(p.column(2), p.column(3));
    EXPECT_NE(p.column(0), p.column(1));
}

}  // namespace
}  // namespace mdcbench::testing
