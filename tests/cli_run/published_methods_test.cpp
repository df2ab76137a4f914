#include <map>

#include "tests/cli_run/workspace.hpp"
#include "tests/support/catalog.hpp"

namespace mdcbench::testing {
namespace {

class PublishedMethods : public Workspace {
protected:
    void SetUp() override { SKIP_WITHOUT_CATALOG(); }

    /// entry: a method's keys. scores: the Hamming Score on each data set.
    void expect_scores(const std::string& entry, const std::map<std::string, double>& scores,
                       double tolerance = 0.004) {
        for (const auto& [name, expected] : scores) {
            datasets = '"' + name + '"';
            write_suite(R"({"name": "Tried", )" + entry + "}", "");
            ASSERT_TRUE(ends_with_status(run("out", {"--data-dir", catalog_path()}), 0));
            EXPECT_NEAR(mean_score("Tried", "hamming_score"), expected, tolerance) << entry << " on " << name;
        }
    }
};

// The figures are published in the sources that configs/published/README.md lists.

TEST_F(PublishedMethods, BrOverTheRbfSvm) {
    expect_scores(R"("method": "BR", "learner": {"name": "svm", "kernel": "rbf"})",
                  {{"BeLaE", 0.423}, {"Enb", 0.716}});
}

TEST_F(PublishedMethods, Dlem) {
    expect_scores(R"("method": "DLEM")",
                  {{"Enb", 0.935}, {"Jura", 0.720}, {"Flare1", 0.897}, {"Song", 0.785}});
}

TEST_F(PublishedMethods, EdccAndSlemWithinTheirPublishedDeviation) {
    expect_scores(R"("method": "EDCC")", {{"Enb", 0.792}}, 0.02);
    expect_scores(R"("method": "SLEM")", {{"Jura", 0.695}}, 0.05);
}

TEST_F(PublishedMethods, SeemAndTheAuthorsSfamOnEnb) {
    expect_scores(R"("method": "SEEM")", {{"Enb", 0.777}});
    expect_scores(R"("method": "SFAM", "solver": "authors")", {{"Enb", 0.865}});
}

TEST_F(PublishedMethods, SeemConvergesOnItsNearlyEqualColumns) {
    expect_scores(R"("method": "SEEM")", {{"Default", 0.672}});
    EXPECT_FALSE(mentions(text("out/manifest.json"), "iteration limit"));
}

// These are from an independent reading of the methods in NumPy, with LIBSVM and LIBLINEAR.
TEST_F(PublishedMethods, ThoseWithoutAPublishedFigureMeetAnIndependentOne) {
    // LIBLINEAR gives this at any tolerance of 0.001 or less. At its default, the result follows its random
    // order.
    expect_scores(R"("method": "SIMM", "learner.tolerance": 0.001)", {{"Enb", 0.889}});
    expect_scores(R"("method": "LEAD")", {{"Enb", 0.813}});
    expect_scores(R"("method": "GBNC-H")", {{"Enb", 0.771}, {"Jura", 0.603}});
    for (const auto& [method, expected] : {std::pair{"KRAM", 0.857}, {"MDKNN", 0.830}, {"SEEM", 0.763}}) {
        expect_scores(
            R"("learner": {"name": "svm", "kernel": "linear"}, "method": ")" + std::string(method) + '"',
            {{"Enb", expected}});
    }
}

}  // namespace
}  // namespace mdcbench::testing
