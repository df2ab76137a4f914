#include "mdcbench/metrics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <random>

#include "core/metrics/metric.hpp"

namespace mdcbench {
namespace {

using ClassGrid = Matrix<ClassId>;

Targets label_targets(const ClassGrid& on) {
    return {on, std::vector<std::size_t>(on.cols(), 2)};
}

/// Splits each label's score over its two classes, around an offset that must not matter.
Prediction label_prediction(const Matrix<double>& scores) {
    Prediction prediction{ClassGrid(scores.rows(), scores.cols()),
                          Matrix<double>(scores.rows(), 2 * scores.cols()), ScoreKind::decision};
    for (std::size_t i = 0; i < scores.rows(); ++i) {
        for (std::size_t j = 0; j < scores.cols(); ++j) {
            prediction.classes(i, j) = scores(i, j) > 0 ? 1 : 0;
            prediction.scores(i, 2 * j) = 10 * static_cast<double>(j);
            prediction.scores(i, 2 * j + 1) = 10 * static_cast<double>(j) + scores(i, j);
        }
    }
    return prediction;
}

double measured(std::string_view key, const Targets& truth, const Prediction& prediction) {
    return measure(*find_metric(key), truth, prediction).value();
}

TEST(Metrics, ARowWithoutKnownLabelsIsNotRanked) {
    const Targets truth = label_targets(ClassGrid::from_values(2, 2, {1, 0, no_class, no_class}));
    const Prediction reversed = label_prediction(Matrix<double>::from_values(2, 2, {-1, 1, -1, 1}));
    EXPECT_EQ(measured("ranking_loss", truth, reversed), 1);
    EXPECT_EQ(measured("one_error", truth, reversed), 1);
    EXPECT_EQ(measured("coverage", truth, reversed), 2);
    EXPECT_EQ(measured("average_precision", truth, reversed), 0.5);
}

/// The four ranking metrics of one row, straight from their definitions.
std::map<std::string, double> plain_row_metrics(std::span<const ClassId> on, std::span<const double> s) {
    const auto size = static_cast<double>(std::count(on.begin(), on.end(), 1U));
    const double pairs = size * (static_cast<double>(on.size()) - size);
    std::map<std::string, double> values{
        {"ranking_loss", 0}, {"one_error", 0}, {"coverage", 0}, {"average_precision", size == 0 ? 1 : 0}};
    for (std::size_t j = 0; j < on.size(); ++j) {
        if (on[j] == 0) {
            if (s[j] == *std::max_element(s.begin(), s.end())) values["one_error"] = 1;
            continue;
        }
        double rank = 0;
        double relevant = 0;
        for (std::size_t k = 0; k < on.size(); ++k) {
            rank += s[k] >= s[j] ? 1 : 0;
            relevant += s[k] >= s[j] ? on[k] : 0;
        }
        if (pairs > 0) values["ranking_loss"] += (rank - relevant) / pairs;
        values["coverage"] = std::max(values["coverage"], rank);
        values["average_precision"] += relevant / rank / size;
    }
    return values;
}

std::optional<double> plain_auc(const std::vector<ClassId>& on, const std::vector<double>& s) {
    double right = 0;
    double pairs = 0;
    for (std::size_t a = 0; a < on.size(); ++a) {
        for (std::size_t b = 0; b < on.size(); ++b) {
            if (on[a] <= on[b]) continue;
            ++pairs;
            right += s[a] == s[b] ? 0.5 : static_cast<double>(s[a] > s[b]);
        }
    }
    return pairs > 0 ? std::optional(right / pairs) : std::nullopt;
}

TEST(Metrics, CountWrongDimensionsPerRow) {
    const ClassGrid truth(4, 3, 1);
    const auto predicted = ClassGrid::from_values(4, 3, {1, 1, 1, 1, 7, 1, 0, 0, 1, 2, 0, 2});
    EXPECT_EQ(hamming_score(truth, predicted), 0.5);
    EXPECT_EQ(exact_match(truth, predicted), 0.25);
    EXPECT_EQ(sub_exact_match(truth, predicted), 0.5);
    EXPECT_EQ(dimension_accuracy(truth, predicted), (std::vector{0.5, 0.25, 0.75}));
    EXPECT_EQ(sub_exact_match(ClassGrid(2, 1, 0), ClassGrid(2, 1, 1)), 1);
}

TEST(Metrics, RefuseWrongShapes) {
    EXPECT_THROW((void)hamming_score(ClassGrid(2, 3), ClassGrid(3, 2)), std::invalid_argument);
    EXPECT_THROW((void)exact_match({}, {}), std::invalid_argument);
    const Prediction too_few_scores{ClassGrid(2, 2), Matrix<double>(2, 3), ScoreKind::decision};
    EXPECT_THROW((void)measured("coverage", label_targets(ClassGrid(2, 2)), too_few_scores),
                 std::invalid_argument);
}

TEST(Metrics, MultiLabelWorkedExample) {
    const Targets truth =
        label_targets(ClassGrid::from_values(4, 4, {1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0}));
    const Prediction prediction = label_prediction(
        Matrix<double>::from_values(4, 4, {2, 1, -1, -2, 1, 1, -1, -2, -1, -2, -1, -2, 1, 0, 2, -1}));
    const std::map<std::string, double> expected{
        {"hamming_loss", 0.25}, {"subset_accuracy", 0.25}, {"micro_f1", 0.666667},
        {"macro_f1", 0.491667}, {"macro_auc", 0.75},       {"ranking_loss", 0.145833},
        {"one_error", 0.5},     {"coverage", 2},           {"average_precision", 0.833333}};
    for (const auto& [key, value] : expected)
        EXPECT_NEAR(measured(key, truth, prediction), value, 1e-6) << key;
}

TEST(Metrics, RankingMetricsEqualTheirDefinitionsWithTiesAndEmptyRows) {
    std::mt19937 random(1);
    for (std::size_t trial = 0; trial < 200; ++trial) {
        ClassGrid on(1 + trial % 7, 1 + trial % 5);
        Matrix<double> scores(on.rows(), on.cols());
        for (ClassId& label : on.values()) label = static_cast<ClassId>(random() % 2);
        for (double& score : scores.values()) score = static_cast<double>(random() % 4) - 1;
        std::map<std::string, double> sums;
        for (std::size_t i = 0; i < on.rows(); ++i) {
            for (const auto& [key, value] : plain_row_metrics(on.row(i), scores.row(i))) sums[key] += value;
        }
        const Targets truth = label_targets(on);
        const Prediction prediction = label_prediction(scores);
        for (const auto& [key, sum] : sums)
            EXPECT_NEAR(measured(key, truth, prediction), sum / static_cast<double>(on.rows()), 1e-12) << key;

        double auc_sum = 0;
        double labels = 0;
        for (std::size_t j = 0; j < on.cols(); ++j) {
            const std::optional<double> auc = plain_auc(on.column(j), scores.column(j));
            auc_sum += auc.value_or(0);
            labels += auc ? 1 : 0;
        }
        const std::optional<double> macro_auc = measure(*find_metric("macro_auc"), truth, prediction);
        EXPECT_NEAR(macro_auc.value_or(-1), labels > 0 ? auc_sum / labels : -1, 1e-12);
    }
}

TEST(Metrics, AClassThatTrainingLackedRanksItsLabelFirstOrLast) {
    constexpr double never = -std::numeric_limits<double>::infinity();
    // The labels: never on in training, an ordinary one, and never off.
    const Prediction prediction{ClassGrid::from_values(1, 3, {0, 1, 1}),
                                Matrix<double>::from_values(1, 6, {0, never, -9, 9, never, 0}),
                                ScoreKind::decision};
    for (std::size_t j = 0; j < 3; ++j) {
        ClassGrid on(1, 3);
        on(0, j) = 1;
        EXPECT_EQ(measured("coverage", label_targets(on), prediction), static_cast<double>(3 - j));
    }
}

TEST(Metrics, FollowThePositiveClass) {
    const auto truth = ClassGrid::from_values(4, 1, {0, 1, 1, 1});
    const Prediction prediction = label_prediction(Matrix<double>::from_values(4, 1, {-2, -1, 1, 2}));
    EXPECT_DOUBLE_EQ(measured("micro_f1", Targets(truth, {2}, {1}), prediction), 0.8);
    EXPECT_DOUBLE_EQ(measured("micro_f1", Targets(truth, {2}, {0}), prediction), 2.0 / 3);
    EXPECT_EQ(measured("macro_auc", Targets(truth, {2}, {0}), prediction), 1);
}

TEST(Metrics, LogLossIsFiniteForAnUnseenClass) {
    const Prediction prediction{ClassGrid(1, 2), Matrix<double>::from_values(1, 5, {0.5, 0.5, 0, 0.75, 0.25}),
                                ScoreKind::probability};
    EXPECT_DOUBLE_EQ(measured("log_loss", Targets(ClassGrid(1, 2, 1), {3, 2}), prediction), std::log(8) / 2);
    EXPECT_DOUBLE_EQ(measured("log_loss", Targets(ClassGrid::from_values(1, 2, {2, 1}), {3, 2}), prediction),
                     std::log(4e15) / 2);
}

TEST(Metrics, GiveNothingWhereTheyDoNotApply) {
    const Targets labels = label_targets(ClassGrid(1, 1));
    EXPECT_FALSE(measure(*find_metric("coverage"), labels, {.classes = ClassGrid(1, 1)}));
    EXPECT_FALSE(measure(*find_metric("log_loss"), labels, label_prediction(Matrix<double>(1, 1))));
    EXPECT_FALSE(
        measure(*find_metric("micro_f1"), Targets(ClassGrid(1, 1), {3}), {.classes = ClassGrid(1, 1)}));
}

}  // namespace
}  // namespace mdcbench
