// Row weights from a file, in `train`, `run` and `data export`.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "core/support/files.hpp"
#include "tests/support/mentions.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

class WeightColumn : public ::testing::Test {
protected:
    /// A quarter of the rows are `high`, and have this weight. The others have `rest`.
    void write_lots(const std::string& weight, const std::string& rest = "1",
                    const std::string& more = "") const {
        std::string text = "size,w,grade\n";
        for (int i = 0; i < 40; ++i)
            text += fmt::format("{}.5,{},{}\n", i * 7 % 41, i % 4 == 0 ? weight : rest,
                                i % 4 == 0 ? "high" : "low");
        folder.write("lots.csv", text + more);
    }

    [[nodiscard]] Outcome run(const std::vector<std::string>& words) const {
        return run_mdcbench(words, folder.path());
    }
    [[nodiscard]] Outcome train(const std::string& method = "BR") const {
        return run(
            {"train", "lots.csv", "--targets", "grade", "--weight", "w", "--method", method, "--out", "m"});
    }
    [[nodiscard]] Outcome run_suite(const std::string& methods, const std::string& more = "") const {
        folder.write("suite.json",
                     fmt::format(R"({{"name": "lots", "methods": [{}], "protocol": {{"folds": 2}},
            "datasets": [{{"path": "lots.csv", "targets": ["grade"], "weight": "w"{}}}]}})",
                                 methods, more));
        return run({"run", "suite.json", "--out", "out"});
    }
    [[nodiscard]] std::string read(const std::string& name) const { return read_file(folder.path() / name); }

    TemporaryFolder folder;
};

TEST_F(WeightColumn, DecidesTheAnswerAndIsNoFeature) {
    folder.write("new.csv", "size\n20\n");
    for (const auto& [weight, answer] : {std::pair{"9", "high"}, {"1.5", "low"}}) {
        write_lots(weight);
        ASSERT_EQ(train().status, 0);
        EXPECT_MENTIONS(run({"predict", "m", "new.csv"}).out, answer);
    }
}

TEST_F(WeightColumn, ZeroLeavesNoTraceOfItsRow) {
    const auto scores_with = [&](const std::string& more) {
        write_lots("9", "1", more);
        EXPECT_EQ(train().status, 0);
        folder.write("new.csv", "size\n20\n");
        return run({"predict", "m", "new.csv", "--scores"}).out;
    };
    const std::string without = scores_with("");
    EXPECT_MENTIONS(without, "grade=high");
    EXPECT_EQ(scores_with("5000,0,odd\n"), without);
}

TEST_F(WeightColumn, BadWeightsAreRefused) {
    for (const auto& [row, message] : {std::pair{"3,-1,low\n", "column 'w' is negative in row 41"},
                                       {"3,,low\n", "column 'w' is missing in row 41"},
                                       {"3,heavy,low\n", "'heavy'"}}) {
        write_lots("9", "1", row);
        const Outcome outcome = train();
        EXPECT_EQ(outcome.status, 2);
        EXPECT_MENTIONS(outcome.err, message);
    }
    write_lots("0", "0");
    EXPECT_MENTIONS(train().err, "is zero in every row");
}

TEST_F(WeightColumn, AMethodThatTakesNoneIsRefusedBeforeASuiteStarts) {
    write_lots("9");
    EXPECT_MENTIONS(train("KNN").err, "cannot weigh");
    const Outcome outcome = run_suite(R"("BR", "KNN")");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_MENTIONS(outcome.err, "KNN on lots: this method cannot weigh");
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "out/scores.csv"));
}

TEST_F(WeightColumn, ASuiteWeighsTrainingRowsAloneAndRerunsWhenTheyChange) {
    folder.write("test.csv", "size,grade\n1.25,high\n2.25,low\n3.25,low\n4.25,low\n");
    for (const auto& [weight, score] : {std::pair{"9", ",0.25"}, {"2", ",0.75"}}) {
        write_lots(weight);
        const Outcome outcome = run_suite(R"("Majority")", R"(, "test": "test.csv")");
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_MENTIONS(read("out/scores.csv"), score);
    }
    EXPECT_MENTIONS(read("out/report.html"), "weighted by w");
}

TEST_F(WeightColumn, IsExportedWithTheTrainingRows) {
    write_lots("2.5");
    ASSERT_EQ(
        run({"data", "export", "lots.csv", "--targets", "grade", "--weight", "w", "--out", "folds"}).status,
        0);
    std::string expected;  // `high` is class 0
    for (const char c : read("folds/lots/fold_1/train_y.csv"))
        expected += c == '0' ? "2.5" : std::string(1, c);
    EXPECT_EQ(read("folds/lots/fold_1/train_weights.csv"), expected);
}

}  // namespace
}  // namespace mdcbench::testing
