#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/io/csv/csv_read.hpp"
#include "core/model/registry.hpp"
#include "core/support/text.hpp"
#include "tests/support/catalog.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

TEST(MethodsCommand, ListsEachMethodOnALineAndItsParametersUnderItsName) {
    const TemporaryFolder folder;
    const Outcome all = run_mdcbench({"methods"}, folder.path());
    ASSERT_EQ(all.status, 0) << all.err;
    EXPECT_EQ(std::ranges::count(all.out, '\n'), registered_methods().size() + 3);
    for (const MethodEntry& entry : registered_methods()) {
        const Outcome one = run_mdcbench({"methods", entry.name}, folder.path());
        EXPECT_TRUE(one.out.starts_with(entry.name + "\n")) << one.out;
        EXPECT_NE(all.out.find(entry.help + "\n"), std::string::npos) << entry.name;
        for (const Parameter& parameter : entry.parameters()) {
            const std::string setting = setting_text({parameter.name, parameter.default_value});
            EXPECT_NE(one.out.find("    " + setting + "  "), std::string::npos) << one.out;
        }
    }
}

TEST(MethodsCommand, ShowsALearnersParametersUnderItsOwnName) {
    const TemporaryFolder folder;
    EXPECT_NE(run_mdcbench({"methods", "forest"}, folder.path()).out.find("learner.trees=200"),
              std::string::npos);
    EXPECT_EQ(run_mdcbench({"methods", "KRAM"}, folder.path()).out.find("learner.trees"), std::string::npos);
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
    const Outcome outcome = run_mdcbench({"methods", "BR", "SEEEM"}, folder.path());
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err.find("did you mean 'SEEM'?"), std::string::npos) << outcome.err;
}

TEST(MultiLabelSuites, TheShippedConfigsAreValid) {
    SKIP_WITHOUT_CATALOG();
    const TemporaryFolder folder;
    for (const char* config : {"configs/multilabel.json", "configs/multilabel-features.json"}) {
        const Outcome outcome = run_mdcbench(
            {"run", source_path(config), "--dry-run", "--data-dir", catalog_path()}, folder.path());
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
}

/// Runs the methods, and compares their nine means with the reference's.
void expect_multilabel_reference(const std::string& dataset, const std::vector<std::string>& methods) {
    const CsvFile reference = read_csv(outside_path("reference/multilabel.csv"));
    const std::span<const std::string> metrics = std::span(reference.header).subspan(2);
    const TemporaryFolder folder;
    folder.write("suite.json", R"({"datasets": [")" + dataset + R"("], "methods": [")" +
                                   join(methods, R"(", ")") + R"("], "metrics": [")" +
                                   join(metrics, R"(", ")") + R"("]})");
    const Outcome outcome =
        run_mdcbench({"run", "suite.json", "--out", "out", "--data-dir", catalog_path()}, folder.path());
    ASSERT_EQ(outcome.status, 0) << outcome.err;

    std::map<std::pair<std::string, std::string>, std::vector<double>> folds;
    for (const CsvRow& row : read_csv(folder.path() / "out/scores.csv").rows) {
        folds[{row.cells[1], row.cells[3]}].push_back(std::stod(row.cells[4]));
    }
    std::size_t checked = 0;
    for (const CsvRow& row : reference.rows) {
        for (std::size_t m = 0; m < metrics.size(); ++m) {
            const std::vector<double>& ours = folds[{row.cells[1], metrics[m]}];
            if (row.cells[0] != dataset || ours.empty()) continue;
            EXPECT_NEAR(std::accumulate(ours.begin(), ours.end(), 0.0) / static_cast<double>(ours.size()),
                        std::stod(row.cells[2 + m]), metrics[m] == "coverage" ? 0.02 : 0.005)
                << row.cells[1] << " on " << dataset << ", " << metrics[m];
            ++checked;
        }
    }
    EXPECT_EQ(checked, 9 * methods.size());
}

TEST(MultiLabelSuites, MeetTheIndependentMeans) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    for (const char* dataset : {"flags", "emotions", "scene", "yeast"}) {
        expect_multilabel_reference(dataset, {"BR", "ML_LS", "CMLFS", "SLEF_ML"});
    }
    expect_multilabel_reference("medical", {"BR", "ML_LS", "CMLFS"});  // sparse, with absent labels
}

}  // namespace
}  // namespace mdcbench::testing
