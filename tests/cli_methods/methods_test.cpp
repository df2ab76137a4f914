#include <gtest/gtest.h>

#include "experiments/registry/registry.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

TEST(MethodsCommand, ListsEveryMethodWithItsParametersAndDefaults) {
    const TemporaryFolder folder;
    const Outcome all = run_mdcbench({"methods"}, folder.path());
    ASSERT_EQ(all.status, 0) << all.err;
    for (const MethodEntry& entry : registered_methods()) {
        const Outcome one = run_mdcbench({"methods", entry.name}, folder.path());
        EXPECT_TRUE(one.out.starts_with(entry.name + "\n")) << one.out;
        EXPECT_NE(all.out.find(one.out), std::string::npos) << entry.name;
        for (const std::string& setting : MethodSettings(entry).to_text()) {
            EXPECT_NE(one.out.find("    " + setting + "  "), std::string::npos) << one.out;
        }
    }
}

TEST(MethodsCommand, SaysWhichMethodsAreNotTheirAuthors) {
    const TemporaryFolder folder;
    EXPECT_NE(run_mdcbench({"methods", "slef_ml"}, folder.path()).out.find("reconstruction"),
              std::string::npos);
    EXPECT_NE(run_mdcbench({"methods", "cmlfs"}, folder.path()).out.find("simplification"),
              std::string::npos);
}

TEST(MethodsCommand, RefusesAnUnknownNameWithTheNearest) {
    const TemporaryFolder folder;
    const Outcome outcome = run_mdcbench({"methods", "BR", "SEAM"}, folder.path());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err.find("did you mean 'SEEM'?"), std::string::npos) << outcome.err;
}

}  // namespace
}  // namespace mdcbench::testing
