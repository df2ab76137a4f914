#include "experiments/analysis/verify/published.hpp"

#include <algorithm>

#include "core/io/csv/csv_read.hpp"
#include "core/support/embedded.hpp"
#include "core/support/numbers.hpp"

namespace mdcbench {
namespace {

std::vector<CsvRow> published_rows(const std::string& name) {
    const std::string path = "configs/published/" + name;
    return parse_csv(embedded_file(path), path, {.delimiter = ',', .header_line = 1}).rows;
}

Verdict published_verdict(const std::string& name) {
    for (const Verdict verdict : {Verdict::win, Verdict::tie, Verdict::loss}) {
        if (name == verdict_name(verdict)) return verdict;
    }
    throw std::logic_error("'" + name + "' is no verdict");
}

}  // namespace

Published published_figures() {
    Published published;
    for (const auto& [line, cells] : published_rows("sfam-scores.csv")) {
        const PublishedCell cell{cells.at(1), cells.at(2), cells.at(3)};
        const auto same = [&](const PublishedMean& other) { return other.cell == cell; };
        if (std::none_of(published.means.begin(), published.means.end(), same)) {
            published.means.push_back({cell, plain_number(cells.at(4)).value()});
        }
    }
    for (const auto& [line, cells] : published_rows("sfam-wilcoxon.csv")) {
        published.tests.push_back(
            {cells.at(1), cells.at(2), {plain_number(cells.at(4)).value(), published_verdict(cells.at(3))}});
    }
    for (const auto& [line, cells] : published_rows("known-differences.csv")) {
        published.known_differences.push_back(
            {{cells.at(0), cells.at(1), cells.at(2)}, plain_number(cells.at(3)).value(), cells.at(4)});
    }
    return published;
}

}  // namespace mdcbench
