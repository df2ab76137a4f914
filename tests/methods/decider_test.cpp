#include "core/model/decider.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/numeric/random.hpp"
#include "mdcbench/pipeline.hpp"

namespace mdcbench::testing {
namespace {

/// Whether a model answers at `max_error` after so many cases, each of `each` rows, that were all right.
bool answers_after(std::size_t cases, std::size_t each, double max_error) {
    const std::size_t rows = cases * each;
    RowMetadata metadata;
    Prediction right{Matrix<ClassId>(rows, 1), Matrix<double>(rows, 2), ScoreKind::probability};
    for (std::size_t i = 0; i < rows; ++i) {
        metadata.groups.push_back(i / each);
        right.scores(i, 0) = 1;
    }
    const Targets y(Matrix<ClassId>(rows, 1), {2}, {}, metadata);
    return Decider::fit(right, y, right, y).decide(right, {}, {}, {}, max_error).classes(0, 0) != no_class;
}

TEST(MaxError, NeedsEnoughIndependentCases) {
    // Wilson's bound for no error in n trials is z^2 / (n + z^2), which falls below 0.05 at n = 52.
    EXPECT_FALSE(answers_after(51, 1, 0.05));
    EXPECT_TRUE(answers_after(52, 1, 0.05));
    EXPECT_FALSE(answers_after(51, 20, 0.05));
    EXPECT_TRUE(answers_after(52, 20, 0.05));
}

TEST(KnownCells, StayAgainstAThresholdThatIsNeverReached) {
    const Prediction off{Matrix<ClassId>(1, 1), Matrix<double>::from_values(1, 2, {1, 0}),
                         ScoreKind::probability};
    const Targets y(off.classes, {2});
    const Matrix<ClassId> known_on(1, 1, 1);
    const std::vector weights{1 + 1e-9, -1e-9};
    EXPECT_EQ(Decider::fit(off, y, off, y).decide(off, known_on, weights, {}, {}).classes(0, 0), 1U);
}

TEST(MaxError, AbstainsOnACategoryThatTrainingNeverSaw) {
    std::vector<std::string> shops;
    std::vector<std::string> sides;
    for (int i = 0; i < 300; ++i) {
        shops.push_back("shop " + std::to_string(i % 6));
        sides.emplace_back(i % 2 == 0 ? "left" : "right");
    }
    Frame past;
    past.add_categories("shop", shops);
    past.add_categories("side", sides);
    Frame next;
    next.add_categories("shop", {"shop 2", "shop 9"});
    const Matrix<ClassId> answers = Pipeline::fit(*make_method("BR"), past, {.targets = {"side"}})
                                        .predict(next, {.max_error = 0.05})
                                        .classes;
    EXPECT_EQ(answers.column(0), (std::vector<ClassId>{0, no_class}));
}

/// Rows on the days `first` to `last`, whose class border turns by `turn` a day.
Frame turning_border(std::size_t first, std::size_t last, double turn, std::vector<std::string>& classes) {
    Random random(first + 1);
    std::vector<std::vector<double>> columns(3);
    classes.clear();
    for (std::size_t i = 4 * first; i < 4 * last; ++i) {
        const double day = static_cast<double>(i) / 4;
        columns[0].push_back(day);
        const double a = columns[1].emplace_back(2 * random.uniform() - 1);
        const double b = columns[2].emplace_back(2 * random.uniform() - 1);
        classes.emplace_back(a * std::cos(turn * day) + b * std::sin(turn * day) > 0 ? "above" : "below");
    }
    Frame frame;
    frame.add_numbers("day", columns[0]);
    frame.add_numbers("a", columns[1]);
    frame.add_numbers("b", columns[2]);
    frame.add_categories("side", classes);
    return frame;
}

TEST(MaxError, HoldsForTheNearFutureUnderASteadyDrift) {
    std::vector<std::string> classes;
    const Pipeline pipeline = Pipeline::fit(*make_method("BR"), turning_border(0, 300, 0.003, classes),
                                            {.targets = {"side"}, .reading = {{"time", "day"}}});
    const Matrix<ClassId> answers =
        pipeline.predict(turning_border(300, 350, 0.003, classes), {.max_error = 0.05}).classes;
    double answered = 0;
    double wrong = 0;
    for (std::size_t i = 0; i < answers.rows(); ++i) {
        if (answers(i, 0) == no_class) continue;
        ++answered;
        wrong += pipeline.class_names()[0][answers(i, 0)] != classes[i] ? 1 : 0;
    }
    EXPECT_GT(answered, 60);
    EXPECT_LT(wrong / answered, 0.07);
}

}  // namespace
}  // namespace mdcbench::testing
