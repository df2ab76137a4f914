#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/support/process.hpp"
#include "tests/support/generated.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {

/// Features x1, x2, ... and targets y1, y2, ... with the classes c0, c1, ...
[[nodiscard]] std::string table_text(const Features& x, const Matrix<ClassId>& y);
[[nodiscard]] ::testing::AssertionResult mentions(const std::string& text, const std::string& part);
[[nodiscard]] ::testing::AssertionResult ends_with_status(const Outcome& outcome, int status);
/// Every registered method, as the inside of a JSON list.
[[nodiscard]] std::string every_method();

/// A folder with data.csv (60 rows; y1 has three classes, y2 two), in which suites are written and run.
class Workspace : public ::testing::Test {
protected:
    Workspace();

    void write_data(const std::string& name, const Recipe& recipe) const;
    /// Writes suite.json. `methods` and `datasets` are the insides of lists, `more` is members after a comma.
    void write_suite(const std::string& methods,
                     const std::string& more = R"(, "protocol": {"folds": 3})") const;
    [[nodiscard]] Outcome mdcbench(const std::vector<std::string>& arguments) const;
    /// Runs suite.json into `out`.
    [[nodiscard]] Outcome run(const std::string& out = "out",
                              const std::vector<std::string>& options = {}) const;
    /// Runs a shell script here, with the program as $0. Its output goes to shell.log.
    [[nodiscard]] ProcessEnd shell(const std::string& script, double time_limit = 600) const;

    [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder.path() / name; }
    [[nodiscard]] std::string text(const std::string& name) const;
    /// A metric's values in out/scores.csv, fold by fold, with NaN for an empty one.
    [[nodiscard]] std::vector<double> scores(const std::string& method,
                                             const std::string& metric = "hamming_score",
                                             const std::string& out = "out") const;
    [[nodiscard]] double mean_score(const std::string& method,
                                    const std::string& metric = "hamming_score") const;

    TemporaryFolder folder;
    std::string datasets = R"({"path": "data.csv", "targets": ["y1", "y2"]})";
};

}  // namespace mdcbench::testing
