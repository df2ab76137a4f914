#include "experiments/analysis/verify/agreement.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "core/io/csv/csv_write.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

class AgreementTally {
public:
    void add(const Verification& verification, std::size_t source) {
        for (const CheckedMean& mean : verification.means)
            add(mean, source, position_of(mean.dataset, verification.other_protocol).has_value());
        for (const CheckedMean& mean : verification.rough) add(mean, source, true);
    }

    [[nodiscard]] std::vector<MethodAgreement> rows() const {
        std::vector<MethodAgreement> all;
        all.reserve(rows_.size());
        for (const auto& [key, row] : rows_) all.push_back(row);
        return all;
    }

private:
    void add(const CheckedMean& mean, std::size_t source, bool rough) {
        if (mean.column.method.empty() || !mean.ours.scored()) return;
        if (!seen_.emplace(source, mean.published.cell).second) return;
        MethodAgreement& row = rows_[{mean.column.method, source, rough}];
        if (row.cells++ == 0) {
            row.method = mean.column.method;
            row.settings = join(mean.column.settings, " ");
            row.source = published_sources()[source].name;
            row.rough = rough;
        }
        if (mean.agreement == Agreement::within) ++row.within;
        if (row.cells == 1 || std::abs(mean.difference()) > std::abs(row.largest_difference)) {
            row.largest_difference = mean.difference();
            row.dataset = mean.dataset;
            row.metric = mean.published.cell.metric;
        }
    }

    std::set<std::pair<std::size_t, PublishedCell>> seen_;
    std::map<std::tuple<std::string, std::size_t, bool>, MethodAgreement> rows_;
};

}  // namespace

std::vector<MethodAgreement> measure_agreement(std::span<const SuiteResults> suites) {
    AgreementTally tally;
    for (const SuiteResults& suite : suites) {
        for (std::size_t source = 0; source < published_sources().size(); ++source)
            tally.add(verify(suite, published_sources()[source]), source);
    }
    return tally.rows();
}

std::vector<MethodAgreement> recorded_agreement() {
    std::vector<MethodAgreement> rows;
    for (const auto& [line, cells] : published_file("agreement.csv").rows) {
        rows.push_back({.method = cells.at(0),
                        .settings = cells.at(1),
                        .source = cells.at(2),
                        .rough = cells.at(3) == "rough",
                        .cells = std::stoul(cells.at(4)),
                        .within = std::stoul(cells.at(5)),
                        .largest_difference = plain_number(cells.at(6)).value(),
                        .dataset = cells.at(7),
                        .metric = cells.at(8)});
    }
    return rows;
}

std::string agreement_csv(const std::vector<MethodAgreement>& rows) {
    std::string text =
        "method,settings,source,comparison,cells,within,largest_difference,at_dataset,at_metric\n";
    for (const MethodAgreement& row : rows) {
        text += csv_line(
            std::vector<std::string>{row.method, row.settings, row.source, row.rough ? "rough" : "close",
                                     std::to_string(row.cells), std::to_string(row.within),
                                     fmt::format("{:.4f}", row.largest_difference), row.dataset, row.metric});
    }
    return text;
}

}  // namespace mdcbench
