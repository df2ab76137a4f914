// `compare` must not find more evidence than a table holds.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/numeric/random.hpp"
#include "tests/support/mentions.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

using nlohmann::json;

class Evidence : public ::testing::Test {
protected:
    json compare_file(const std::string& file) const {
        const Outcome outcome = run_mdcbench({"compare", file, "--json"}, folder.path());
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        json result = json::parse(outcome.out);
        result["said"] = outcome.err;
        return result;
    }
    json compare(const std::string& text) const { return compare_file(folder.write("s.csv", text)); }
    std::string refusal(const std::string& text) const {
        const Outcome outcome = run_mdcbench({"compare", folder.write("s.csv", text)}, folder.path());
        EXPECT_EQ(outcome.status, 2);
        return outcome.err;
    }
    static double t_test_p(const json& result) {
        return result.at("t_test").at(0).at("by_dataset").at(0).at("p");
    }
    static bool said(const json& result, const std::string& part) {
        return result.at("said").get<std::string>().find(part) != std::string::npos;
    }

    TemporaryFolder folder;
};

/// Ten folds, `repeats` times. The first method's score moves by up to `noise` from one repeat to the next.
std::string repeated_folds(const std::string& heading, std::size_t repeats, double noise,
                           bool count_on = false) {
    std::string text = "dataset,fold," + (count_on ? "" : heading + ",") + "A,B\n";
    Random jitter(9);
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
        Random random(4);
        for (std::size_t fold = 0; fold < 10; ++fold) {
            const double b = 0.7 + 0.1 * random.uniform();
            const double a = b - 0.01 + 0.06 * random.uniform() + noise * (jitter.uniform() - 0.5);
            text += count_on ? fmt::format("d,{},{},{}\n", 10 * repeat + fold, a, b)
                             : fmt::format("d,{},{},{},{}\n", fold, repeat, a, b);
        }
    }
    return text;
}

TEST_F(Evidence, SeedsOnTheSameFoldsAddNone) {
    const double once = t_test_p(compare(repeated_folds("seed", 1, 0)));
    for (const char* heading : {"seed", "repeat", "run"}) {
        const json result = compare(repeated_folds(heading, 5, 0));
        EXPECT_NEAR(t_test_p(result), once, 1e-12) << heading;
        EXPECT_TRUE(said(result, "counts each fold once"));
        EXPECT_NEAR(t_test_p(compare(repeated_folds(heading, 5, 0.005))), once, 0.3 * once) << heading;
    }
    EXPECT_NEAR(t_test_p(compare(repeated_folds("", 5, 0, true))), once, 1e-12);

    EXPECT_TRUE(compare(repeated_folds("", 5, 0.005, true)).at("t_test").empty());

    const json one_split = compare("dataset,seed,A,B\nd,1,.81,.70\nd,2,.82,.71\nd,3,.80,.70\nd,4,.81,.72\n");
    EXPECT_TRUE(one_split.at("t_test").empty());
    EXPECT_TRUE(said(one_split, "no t-test"));
}

TEST_F(Evidence, ScoresThatComeAgainOnOneDataSetAloneDoSoByChance) {
    const std::vector<int> right_rows{2, 0, 1, 0, 1, 2, 0, 1, 0, 1};
    std::string ten_folds = "dataset,fold,A,B\n";
    std::string two_repeats = "dataset,fold,repeat,A,B\n";
    for (std::size_t at = 0; at < 10; ++at) {
        ten_folds += fmt::format("c,{0},.0{1},.0{0}\nd,{0},.7{0},.6{0}5\n", at, right_rows[at]);
        two_repeats += fmt::format("c,{0},{1},0,.0{2}\nd,{0},{1},.7{2},.6{2}\n", at % 5, at / 5, at);
    }
    const json result = compare(ten_folds);
    EXPECT_FALSE(said(result, "counts each fold once"));
    EXPECT_NEAR(t_test_p(result), 0.0359004, 1e-6);  // SciPy's, with the correction for ten folds
    EXPECT_FALSE(said(compare(two_repeats), "counts each fold once"));
}

TEST_F(Evidence, ConstantScoresAndGivenFoldsAreNoRepeats) {
    const std::vector<int> right_rows{2, 0, 1, 0, 1, 2, 0, 1, 0, 1};
    std::string come_again = "dataset,fold,A,B\n";
    std::string constant = "dataset,fold,repeat,A,B\n";
    for (std::size_t at = 0; at < 10; ++at) {
        come_again += fmt::format("c,{0},.0{1},.0{0}\n", at, right_rows[at]);
        constant += fmt::format("c,{},{},0,.0{}\n", at % 5, at / 5, at);
    }
    EXPECT_FALSE(said(compare(constant), "counts each fold once"));
    EXPECT_TRUE(said(compare(come_again), "counts each fold once"));

    const Outcome told = run_mdcbench(
        {"compare", folder.write("s.csv", come_again), "--folds", "10", "--json"}, folder.path());
    EXPECT_NEAR(t_test_p(json::parse(told.out)), 0.0359004, 1e-6);
}

TEST_F(Evidence, RowsAndColumnsThatSumUpOthersAreNoData) {
    const json averaged = compare_file(source_path("tests/cases/scores_average_row.csv"));
    EXPECT_EQ(averaged.at("wilcoxon").at(0).at("p"), 1.0 / 16);
    EXPECT_TRUE(said(averaged, "line 7 sums up other rows, so it is left out ('Average')"));

    const std::string sets = "a,.81,.79\nb,.77,.75\nc,.90,.88\nd,.66,.62\n";
    const json paper = compare("Data,X,Y\n" + sets + "Avg. rank,1.0,2.0\nWin/Tie/Loss,-,4/0/0\n");
    EXPECT_EQ(paper.at("wilcoxon").at(0).at("datasets"), 4);
    EXPECT_MENTIONS(refusal("Data,X,Y\n" + sets + "Keskiarvo,.785,.760\n"), ":6: the scores of 'Keskiarvo'");
    EXPECT_MENTIONS(
        refusal("data,method,f1\na,X,.20\nb,X,.40\nc,X,.90\nz,X,.50\na,Y,.11\nb,Y,.31\nc,Y,.51\nz,Y,.31\n"),
        "the scores of 'z'");
    EXPECT_FALSE(said(compare("Data,X,Y\n" + sets + "mean streets,.70,.65\n"), "line 6"));
    EXPECT_EQ(compare("Data,X,Y,Mean\na,.8,.6,.7\nb,.5,.3,.4\n").at("wilcoxon").size(), 1U);
    EXPECT_MENTIONS(refusal("Data,X,Y,Mean\na,.8,.6,.2\nb,.5,.3,.1\n"),
                    "'Mean' may be a method or a summary");
    EXPECT_EQ(t_test_p(compare(repeated_folds("seed", 1, 0) + "d,mean,0,.9,.1\n")),
              t_test_p(compare(repeated_folds("seed", 1, 0))));
}

TEST_F(Evidence, AnIndexIsNoMethod) {
    const json indexed = compare_file(source_path("tests/cases/scores_indexed.csv"));
    EXPECT_EQ(indexed.at("control"), "Ours");
    ASSERT_EQ(indexed.at("wilcoxon").size(), 1U);
    EXPECT_EQ(indexed.at("wilcoxon").at(0).at("p"), 1.0 / 32);
    for (const char* text :
         {"Unnamed: 0,name,X,Y\n0,a,.8,.7\n1,b,.6,.5\n", ",X,Y\n0,.8,.7\n1,.6,.5\n",
          ",X,Y\na,.8,.7\nb,.6,.5\n", ",dataset,method,f1\n0,a,X,.8\n1,a,Y,.7\n2,b,X,.6\n3,b,Y,.5\n"}) {
        const json result = compare(text);
        EXPECT_EQ(result.at("control"), "X") << text;
        ASSERT_EQ(result.at("wilcoxon").size(), 1U) << text;
        EXPECT_EQ(result.at("wilcoxon").at(0).at("datasets"), 2) << text;
    }
}

TEST_F(Evidence, NoPointOfAGridIsCalledBest) {
    folder.write("s.csv", "dataset,BR,KNN(k=1),KNN(k=5),CP\na,.7,.6,.9,.5\nb,.7,.6,.9,.5\n");
    std::string text = run_mdcbench({"compare", "s.csv"}, folder.path()).out;
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
    EXPECT_NE(text.find("BRhasthebest"), std::string::npos) << text;
    EXPECT_NE(text.find("The2settingsofKNNrangefrom.600to.900"), std::string::npos) << text;
}

}  // namespace
}  // namespace mdcbench::testing
