#include <gtest/gtest.h>

#include "mdcbench/suite.hpp"
#include "mdcbench/work.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench::testing {
namespace {

TEST(RunLimited, AStoppedSuiteRecordsNoFailureAndCanGoOn) {
    const TemporaryFolder folder;
    const SuiteOptions options{.config_text = R"({"datasets": [{"path": "penguins.csv", "targets": ["sex"]}],
                                                  "methods": ["BR-forest"], "protocol": {"folds": 3}})"};
    const auto run = [&] {
        EXPECT_TRUE(run_suite(source_path("data/demo/absent.json"), folder.path(), options).failures.empty());
    };
    std::stop_source source;
    source.request_stop();
    EXPECT_FALSE(run_limited(run, 2, source.get_token()));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "scores.csv"));
    EXPECT_TRUE(run_limited(run, 2));
    EXPECT_TRUE(std::filesystem::exists(folder.path() / "scores.csv"));
}

}  // namespace
}  // namespace mdcbench::testing
