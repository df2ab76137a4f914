#include "tests/cli_run/workspace.hpp"

#include <cmath>
#include <numeric>

#include "core/io/csv/csv_read.hpp"
#include "core/model/registry.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace mdcbench::testing {

std::string table_text(const Features& x, const Matrix<ClassId>& y) {
    const Matrix<double> values = x.to_dense();
    std::string text;
    for (std::size_t j = 1; j <= x.cols(); ++j) text += "x" + std::to_string(j) + ",";
    for (std::size_t j = 1; j <= y.cols(); ++j) text += "y" + std::to_string(j) + ",";
    for (std::size_t i = 0; i < x.rows(); ++i) {
        text.back() = '\n';
        for (const double value : values.row(i)) text += exact_number(value) + ",";
        for (const ClassId id : y.row(i)) text += "c" + std::to_string(id) + ",";
    }
    text.back() = '\n';
    return text;
}

::testing::AssertionResult mentions(const std::string& text, const std::string& part) {
    return ::testing::AssertionResult(text.find(part) != std::string::npos)
           << "looking for '" << part << "' in:\n"
           << text;
}

::testing::AssertionResult ends_with_status(const Outcome& outcome, int status) {
    return ::testing::AssertionResult(outcome.status == status) << "status " << outcome.status << ":\n"
                                                                << outcome.err;
}

std::string every_method() {
    return '"' + join(method_names(), R"(", ")") + '"';
}

Workspace::Workspace() {
    write_data("data.csv", {.rows = 60});
}

void Workspace::write_data(const std::string& name, const Recipe& recipe) const {
    const Generated data = generate(recipe);
    folder.write(name, table_text(data.x, data.y.classes()));
}

void Workspace::write_suite(const std::string& methods, const std::string& more) const {
    folder.write("suite.json",
                 R"({"datasets": [)" + datasets + R"(], "methods": [)" + methods + "]" + more + "}");
}

Outcome Workspace::mdcbench(const std::vector<std::string>& arguments) const {
    return run_mdcbench(arguments, folder.path());
}

Outcome Workspace::run(const std::string& out, const std::vector<std::string>& options) const {
    std::vector<std::string> arguments{"run", "suite.json", "--out", out};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return mdcbench(arguments);
}

ProcessEnd Workspace::shell(const std::string& script, double time_limit) const {
    return run_process({.words = {"sh", "-c", script, program_path().string()},
                        .folder = folder.path(),
                        .log = path("shell.log"),
                        .time_limit = time_limit});
}

std::string Workspace::text(const std::string& name) const {
    return read_file(path(name));
}

std::vector<double> Workspace::scores(const std::string& method, const std::string& metric,
                                      const std::string& out) const {
    std::vector<double> values;
    for (const CsvRow& row : read_csv(path(out) / "scores.csv").rows) {
        if (row.cells[1] != method || row.cells[3] != metric) continue;
        values.push_back(row.cells[4].empty() ? std::nan("") : std::stod(row.cells[4]));
    }
    EXPECT_FALSE(values.empty()) << "no " << metric << " for " << method;
    return values;
}

double Workspace::mean_score(const std::string& method, const std::string& metric) const {
    const std::vector<double> values = scores(method, metric);
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace mdcbench::testing
