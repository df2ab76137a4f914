// `score` must compare each true class with its own answer, or refuse.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/mentions.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

using nlohmann::json;

class ScoreCommand : public ::testing::Test {
protected:
    using Flags = std::vector<std::string>;

    Outcome run(const std::string& truth, const std::string& predicted, Flags flags) const {
        flags.insert(flags.begin(),
                     {"score", folder.write("t.csv", truth), folder.write("p.csv", predicted)});
        return run_mdcbench(flags, folder.path());
    }
    json score(const std::string& truth, const std::string& predicted, Flags flags = {}) const {
        flags.emplace_back("--json");
        const Outcome outcome = run(truth, predicted, flags);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        json result = json::parse(outcome.out);
        result["said"] = outcome.err;
        return result;
    }
    std::string refusal(const std::string& truth, const std::string& predicted,
                        const Flags& flags = {}) const {
        const Outcome outcome = run(truth, predicted, flags);
        EXPECT_EQ(outcome.status, 2) << outcome.out;
        return outcome.err;
    }
    static std::string times(int count, const std::string& lines) {
        std::string text;
        for (int i = 0; i < count; ++i) text += lines;
        return text;
    }

    TemporaryFolder folder;
};

TEST_F(ScoreCommand, IdsThatDisagreeAreRefused) {
    const std::string truth = "case,x,y\nA,1,p\nB,1,q\nC,2,p\nD,2,q\nE,3,p\n";
    const json reversed = score(truth, "case,y\nE,p\nD,q\nC,p\nB,q\nA,q\n");
    EXPECT_EQ(reversed.at("accuracy"), (json{{"y", 0.8}}));
    EXPECT_EQ(reversed.at("said"), "");
    for (const Flags& flags : {Flags{}, Flags{"--targets", "y"}}) {
        EXPECT_MENTIONS(refusal(truth, "case,y\nE,p\nD,q\nZ,p\nB,q\nA,p\n", flags),
                        "no row whose 'case' is 'C'");
        EXPECT_MENTIONS(refusal(truth, "case,y\nE,p\nD,q\nA,p\nB,q\nA,p\n", flags), "several rows");
    }
    EXPECT_EQ(score("id,y\n1,p\n2,q\n", "id,y\n2,q\n1,p\n").at("accuracy"), (json{{"y", 1}}));
}

TEST_F(ScoreCommand, AnIndexPairsRowsOnlyIfItHasKeptTrackOfThem) {
    const std::string fresh = ",y\n0,p\n1,q\n2,q\n";
    EXPECT_EQ(score(",y\n17,p\n2,q\n40,q\n", fresh).at("accuracy"), (json{{"y", 1}}));
    EXPECT_EQ(score(fresh, ",y\n2,q\n0,p\n1,q\n").at("accuracy"), (json{{"y", 1}}));
    EXPECT_MENTIONS(refusal(",y\n2,p\n0,q\n1,q\n", fresh), "in the same order or not");
    EXPECT_MENTIONS(refusal(",y\n17,p\n2,q\n40,q\n", ",y\n40,q\n3,q\n17,p\n"), "has no row whose");
}

TEST_F(ScoreCommand, AColumnThatMayBeCopiedIsRefusedWhereverItStands) {
    const std::string truth = "y,site\np,n\nq,s\np,n\nq,s\n";
    const std::string predicted = "y,site\np,n\np,s\np,n\nq,s\n";
    EXPECT_MENTIONS(refusal(truth, predicted), "column 'site' is right in every row");
    EXPECT_EQ(score(truth, predicted, {"--id", "site"}).at("hamming_score"), 0.75);
    EXPECT_EQ(score(truth, predicted, {"--targets", "y,site"}).at("hamming_score"), 0.875);
    EXPECT_EQ(score("a,b\n1,0\n0,1\n", "a,b\n1,0\n0,0\n").at("hamming_score"), 0.75);
}

TEST_F(ScoreCommand, ClassesUnderOtherNamesAreRefused) {
    EXPECT_EQ(score("y\nTrue\nFalse\n", "y\n1\n0\n").at("hamming_score"), 1);
    EXPECT_MENTIONS(refusal("y\ncat\ndog\n", "y\n0\n1\n"), "'y' is predicted as '0'");
    EXPECT_MENTIONS(refusal("y\ncat\ndog\n", "y\nKatze\nHund\n"), "spell the classes alike");
    const std::string truth = "y\n" + times(6, "1\n2\n3\n");
    EXPECT_MENTIONS(refusal(truth, "y\n" + times(6, "0\n1\n2\n")), "as '0' but never as '3'");
    // A class that is never predicted, or one that the scores show to exist, is no other spelling.
    EXPECT_EQ(score(truth, "y\n" + times(18, "1\n")).at("said"), "");
    EXPECT_EQ(score(truth, "y,y=0,y=1,y=2\n" + times(6, "1,0,1,0\n2,0,0,1\n0,1,0,0\n")).at("hamming_score"),
              2.0 / 3);
}

TEST_F(ScoreCommand, ThePositiveClassDependsOnNeitherTheAlphabetNorThePredictions) {
    for (const std::string rare : {"broken", "worn"}) {
        const json result = score("y\n" + times(2, rare + "\n") + times(4, "sound\n"),
                                  "y\n" + times(5, rare + "\n") + "sound\n");
        EXPECT_DOUBLE_EQ(result.at("micro_f1").get<double>(), 4.0 / 7) << rare;
    }
}

TEST_F(ScoreCommand, ABlankAmongTicksIsAClass) {
    const std::string truth = "id,a,b\n1,x,\n2,,\n3,,x\n4,x,x\n";
    for (const char* predicted :
         {"id,a,b\n4,x,x\n3,x,x\n2,x,\n1,x,\n", "a,b\nx,(blank)\nx,(blank)\nx,x\nx,x\n"})
        EXPECT_EQ(score(truth, predicted).at("accuracy"), (json{{"a", 0.5}, {"b", 1}})) << predicted;
}

TEST_F(ScoreCommand, AbstentionsKeepTheirRowsAndAreCountedApart) {
    const std::string truth = "a,b\nx,u\nx,v\ny,u\nz,v\n";
    const std::string predicted = "a,b\n,\nx,\nx,\nz,\n";
    const json result = score(truth, predicted);
    EXPECT_EQ(result.at("rows"), 4);
    EXPECT_EQ(result.at("hamming_score"), 0.25);
    EXPECT_EQ(result.at("answered"), (json{{"a", 0.75}, {"b", 0}}));
    EXPECT_EQ(result.at("accuracy_of_answers"), (json{{"a", 2.0 / 3}, {"b", nullptr}}));
    EXPECT_EQ(result.at("by_answer"), json::parse(R"({"a": {"x": {"rows": 2, "error": 0.5},
                                                            "z": {"rows": 1, "error": 0}}, "b": {}})"));
    const std::string table = run(truth, predicted, {}).out;
    for (const char* figure : {"75.0%", "33.3%", "50.0%"}) EXPECT_MENTIONS(table, figure);
    EXPECT_EQ(score("a\nx\ny\nx\n", "a\n\"\"\ny\n\"\"\n").at("hamming_score"), 1.0 / 3);
}

}  // namespace
}  // namespace mdcbench::testing
