#include "tests/cli_run/workspace.hpp"

namespace mdcbench::testing {
namespace {

class PublishedSvm : public Workspace {
protected:
    void SetUp() override { SKIP_WITHOUT_OUTSIDE_INPUTS(); }
};

// The figures are those of the PIST paper (Huang and others, 2024).
TEST_F(PublishedSvm, BrOverTheRbfSvmMeetsThePrintedHammingScores) {
    for (const auto& [name, printed] : {std::pair<std::string, double>{"BeLaE", 0.423}, {"Enb", 0.716}}) {
        datasets = '"' + name + '"';
        write_suite(R"({"method": "BR", "learner": {"name": "svm", "kernel": "rbf"}, "name": "BR"})", "");
        const Outcome outcome = run("out", {"--data-dir", outside_path("data")});
        ASSERT_TRUE(ends_with_status(outcome, 0));
        EXPECT_EQ(outcome.out.find("SFAM paper"), std::string::npos) << "that paper's BR is another";
        EXPECT_NEAR(mean_score("BR", "hamming_score"), printed, 0.004) << name;
    }
}

}  // namespace
}  // namespace mdcbench::testing
