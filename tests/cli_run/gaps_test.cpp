// Cells that are not run: skipped data sets and quoted columns.

#include <filesystem>

#include "experiments/results/result_folder.hpp"
#include "experiments/suite/config/config.hpp"
#include "tests/cli_run/workspace.hpp"
#include "tests/support/catalog.hpp"

namespace mdcbench::testing {
namespace {

class Gaps : public Workspace {
protected:
    Gaps() { datasets += R"(, {"name": "second", "path": "data.csv", "targets": ["y1", "y2"]})"; }

    void expect_refusal(const std::string& methods, const std::string& message) const {
        write_suite(methods);
        const Outcome outcome = run();
        EXPECT_TRUE(ends_with_status(outcome, 2)) << methods;
        EXPECT_TRUE(mentions(outcome.err, message));
    }
};

TEST_F(Gaps, ASkippedSetIsADashAndNoFailure) {
    write_suite(
        R"("BR", {"method": "KNN", "grid": {"k": [1, 3]}, "skip": {"datasets": ["DATA", "Adult"], "why": "slow"}})");
    const Outcome outcome = run();
    ASSERT_TRUE(ends_with_status(outcome, 0));
    EXPECT_TRUE(mentions(outcome.err, "12 units"));
    EXPECT_TRUE(mentions(outcome.out, "A dash for KNN(k=1) and KNN(k=3) on data: slow."));
    EXPECT_FALSE(mentions(text("out/scores.csv"), "data,KNN"));
    EXPECT_TRUE(ends_with_status(mdcbench({"report", "out"}), 0));

    // The six folds are dealt in turn: three of them have three units, and three have one.
    EXPECT_TRUE(mentions(run("parts", {"--shard", "1/2"}).err, "5 units"));
    EXPECT_TRUE(mentions(run("parts", {"--shard", "2/2"}).err, "7 units"));
    EXPECT_TRUE(ends_with_status(mdcbench({"report", "parts"}), 0));
    EXPECT_EQ(text("parts/scores.csv"), text("out/scores.csv"));
}

TEST_F(Gaps, ARefusedSetNamesTheCureAndTheCureWorks) {
    write_data("wide.csv", {.rows = 60, .numeric = 12});
    datasets =
        R"({"path": "data.csv", "targets": ["y1", "y2"]}, {"path": "wide.csv", "targets": ["y1", "y2"]})";
    const std::string method = R"({"method": "CMLFS", "r": 10)";
    expect_refusal(method + "}", R"(, or leave the set out with "skip": {"datasets": ["data"])");
    write_suite(method + R"(, "skip": {"datasets": ["data"], "why": "too few features"}})");
    EXPECT_TRUE(ends_with_status(run(), 0));
}

TEST_F(Gaps, AUsersFiguresAreStoredWithTheResults) {
    folder.write("theirs.csv",
                 "Data Set;Metric;Mean;SD\ndata;HS;0,99;0,01\nsecond;exact_match;,5±,25;\nsecond;HS;NA;\n");
    write_suite(R"("BR", {"name": "Theirs", "quoted": "theirs.csv", "citation": "Doe, 2020"},
                   {"name": "Sure", "quoted": "theirs.csv", "same_folds": true})");
    const Outcome outcome = run();
    ASSERT_TRUE(ends_with_status(outcome, 0));
    for (const std::string part : {".990±.010‡(1)", ".990±.010†(1)", ".500±.250‡",
                                   "† Theirs: quoted from Doe, 2020.", "† Sure: quoted from theirs.csv."}) {
        EXPECT_TRUE(mentions(outcome.out, part));
    }
    const std::string resolved = config_text(read_config(path("suite.json")));
    EXPECT_EQ(config_text(parse_config(resolved, path("suite.json"))), resolved);

    std::filesystem::remove(path("theirs.csv"));
    EXPECT_EQ(mdcbench({"report", "out"}).out, outcome.out);
}

TEST_F(Gaps, ABuiltInSourceIsQuotedUnderAnyName) {
    SKIP_WITHOUT_CATALOG();
    datasets = R"("Flare1", "Edm", "Voice", "Adult")";
    write_suite(R"("Majority", {"name": "DLEM", "quoted": "huang2025"},
                   {"name": "naive BR", "quoted": "nguyen2023-nb", "method": "br"})",
                "");
    ASSERT_TRUE(ends_with_status(run("out", {"--data-dir", catalog_path()}), 0));
    const SuiteResults suite = read_results(path("out"));
    const std::vector<QuotedCell>& dlem = suite.methods[1].quoted.value().cells;
    ASSERT_EQ(dlem.size(), 9U);
    EXPECT_EQ(std::tie(dlem[0].dataset, dlem[0].mean, dlem[0].measured_on), std::tuple("Flare1", 0.897, ""));
    EXPECT_EQ(std::tie(dlem[3].dataset, dlem[3].mean, dlem[3].measured_on),
              std::tuple("Voice", 0.958, "another file and other folds"));
    const std::vector<QuotedCell>& naive = suite.methods[2].quoted.value().cells;
    ASSERT_EQ(naive.size(), 4U);
    EXPECT_EQ(naive[0].measured_on, "other folds");
    EXPECT_TRUE(mentions(text("out/tables.md"), "naive BR† on Adult: the source gives the same figure"));
    EXPECT_TRUE(mentions(text("out/tables.md"), "DLEM†: Its deviations have the divisor 10"));
}

TEST_F(Gaps, MistakesAreNamed) {
    const std::vector<std::pair<std::string, std::string>> entries{
        {R"({"method": "KNN", "skip": ["data"]})", "methods[1].skip: must name the data sets and the reason"},
        {R"({"method": "KNN", "skip": {"datasets": ["data"]}})", "why"},
        {R"({"method": "KNN", "skip": {"datasets": ["secnd"], "why": "x"}})", "did you mean 'second'?"},
        {R"({"method": "KNN", "skips": {}})", "did you mean 'skip'?"},
        {R"({"name": "DCOM", "quote": "huang2025"})", "did you mean 'quoted'?"},
        {R"({"name": "DCOM", "quoted": "huang"})", "neither a source nor a file; use one of sfam, huang2024"},
        {R"({"name": "DCOM", "quoted": "huang2024"})", "has no method 'DCOM'; name one of PIST, BR"},
        {R"({"name": "DCOM", "quoted": "huang2025"})", "DCOM: huang2025 has no usable figure"},
        {R"({"name": "DCOM", "quoted": "huang2025", "same_folds": true})", "same_folds: is for a file"},
        {R"({"name": "DCOM", "quoted": "huang2025", "grid": {}})", "grid: unknown key"},
        {R"({"name": "CP", "quoted": "nguyen2023-lr"})", "too weak to be credible"}};
    for (const auto& [entry, message] : entries) expect_refusal(R"("BR", )" + entry, message);
    expect_refusal(R"({"method": "BR", "skip": {"datasets": ["data", "second"], "why": "x"}})",
                   "nothing to run");

    const std::string header = "dataset,method,metric,mean\n";
    const std::vector<std::pair<std::string, std::string>> files{
        {"dataset,method,mean\ndata,Q,0.5\n", "q.csv: has no column 'metric'"},
        {header + "data,Q,hamming_scor,0.5\n", "q.csv:2: 'hamming_scor' is not a metric"},
        {header + "data,Q,HS,good\n", "q.csv:2: 'good' is not a number"},
        {header + "data,Q,HS,92.5\n", "not a percentage"},
        {header + "data,Q,HS,0.5\ndata,Q,HS,0.6\n", "q.csv:3: line 2 gives this cell another mean"}};
    for (const auto& [content, message] : files) {
        folder.write("q.csv", content);
        expect_refusal(R"("BR", {"name": "Q", "quoted": "q.csv"})", message);
    }
}

}  // namespace
}  // namespace mdcbench::testing
