#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/analysis/verify/verify.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"

namespace mdcbench {
namespace {

std::string difference_text(const CheckedMean& mean) {
    const double difference = mean.ours.mean - mean.published.mean;
    return (as_printed(difference, 4) < 0 ? "" : "+") + score_text(difference, 4);
}

std::string_view origin_word(const CheckedMean& mean) {
    return kind_name(mean.kind);
}

std::string difference_line(const CheckedMean& mean) {
    const PublishedCell& cell = mean.published.cell;
    const std::string where = fmt::format("{} on {} ({}), {}", cell.method, cell.dataset, origin_word(mean),
                                          find_metric(cell.metric)->title);
    if (mean.agreement == Agreement::unscored)
        return fmt::format("No score: {}: {}.", where, unscored_text(mean.ours.state));
    const std::string values =
        fmt::format("{}: ours {}, published {} ({}).", where, score_text(mean.ours.mean, 4),
                    score_text(mean.published.mean), difference_text(mean));
    if (mean.agreement == Agreement::known) return fmt::format("Known: {} {}", values, mean.listed->reason);
    return "Differs: " + values +
           (mean.listed ? " We expect " + score_text(mean.listed->expected, 4) + " here." : "");
}

doc::List verification_summary(const Verification& verification) {
    doc::List summary{{verification_sentence(verification)}};
    for (const DatasetKind kind : {DatasetKind::original, DatasetKind::rebuilt}) {
        std::vector<double> sizes;
        std::size_t within = 0;
        for (const CheckedMean& mean : verification.means) {
            if (mean.kind != kind || !mean.ours.scored()) continue;
            sizes.push_back(std::abs(mean.ours.mean - mean.published.mean));
            within += mean.agreement == Agreement::within ? 1U : 0U;
        }
        if (sizes.empty()) continue;
        summary.items.push_back(
            fmt::format("On the {} sets, {} of {} are within it; the mean absolute difference is {}.",
                        kind_name(kind), within, sizes.size(), score_text(mean_of(sizes), 4)));
    }
    const auto agreeing = std::count_if(
        verification.tests.begin(), verification.tests.end(),
        [](const CheckedTest& test) { return test.ours.verdict == test.published.finding.verdict; });
    summary.items.push_back(verification.tests.empty()
                                ? "No Wilcoxon verdict is compared: that takes SFAM and another of the "
                                  "paper's methods on all ten sets."
                                : fmt::format("{} of the {} Wilcoxon verdicts compared are the paper's.",
                                              agreeing, verification.tests.size()));
    if (verification.means.size() < verification.published_means) {
        summary.items.push_back(fmt::format("This suite does not have the other {} of the paper's {} means.",
                                            verification.published_means - verification.means.size(),
                                            verification.published_means));
    }
    if (!verification.other_protocol.empty()) {
        summary.items.push_back("Run with other folds or scaling than the paper's, so expect differences: " +
                                listed(verification.other_protocol) + ".");
    }
    return summary;
}

doc::Table verdict_table(const Verification& verification) {
    doc::Panel panel;
    panel.add_columns({"SFAM against", "Metric", "Ours", "Published", "Verdicts"});
    for (const auto& [published, ours] : verification.tests) {
        const bool same = ours.verdict == published.finding.verdict;
        panel.rows.push_back({{published.against},
                              {std::string(find_metric(published.metric)->abbreviation)},
                              {finding_text(ours)},
                              {finding_text(published.finding)},
                              {same ? "agree" : "differ", !same}});
    }
    return {.caption = "Our Wilcoxon verdicts beside the paper's [p]", .panels = {panel}};
}

doc::Cell checked_cell(const CheckedMean& mean) {
    if (!mean.ours.scored()) return {unscored_text(mean.ours.state), true};
    const std::string_view flag = mean.agreement == Agreement::known     ? " known"
                                  : mean.agreement == Agreement::differs ? " differs"
                                                                         : "";
    return {fmt::format("{} {} {}{}", score_text(mean.ours.mean, 4), score_text(mean.published.mean),
                        difference_text(mean), flag),
            !flag.empty()};
}

/// A panel per data set, a row per method and a column per metric. The paper has every such cell.
doc::Table mean_table(const Verification& verification) {
    doc::Table table{.caption = "Our mean, the published mean, and ours less the published"};
    for (const CheckedMean& mean : verification.means) {
        const PublishedCell& cell = mean.published.cell;
        const std::string title = fmt::format("{} ({})", cell.dataset, origin_word(mean));
        auto panel = std::find_if(table.panels.begin(), table.panels.end(),
                                  [&](const doc::Panel& each) { return each.title == title; });
        if (panel == table.panels.end())
            panel = table.panels.insert(panel, {.title = title, .columns = {{"Method"}}});
        auto row = std::find_if(panel->rows.begin(), panel->rows.end(),
                                [&](const doc::Row& each) { return each.front().text == cell.method; });
        if (row == panel->rows.end()) row = panel->rows.insert(row, doc::Row{{cell.method}});
        row->push_back(checked_cell(mean));
        if (panel->columns.size() < row->size())
            panel->columns.push_back({std::string(find_metric(cell.metric)->title)});
    }
    return table;
}

}  // namespace

std::string verification_sentence(const Verification& verification) {
    std::vector<std::string> rest;
    const auto add = [&](Agreement agreement, std::string_view words) {
        if (const std::size_t count = verification.count(agreement))
            rest.push_back(fmt::format("{} {}", count, words));
    };
    add(Agreement::known, "beyond it for a known reason");
    add(Agreement::differs, "beyond it with no known reason");
    add(Agreement::unscored, "failed or missing");
    return fmt::format("{} of the {} means compared are within {} of the SFAM paper's{}{}.",
                       verification.count(Agreement::within), verification.means.size(),
                       verification.tolerance, rest.empty() ? "" : ", with ", listed(rest));
}

std::vector<doc::Block> verification_blocks(const Verification& verification) {
    std::vector<doc::Block> blocks{verification_summary(verification)};
    doc::List differences;
    for (const Agreement agreement : {Agreement::differs, Agreement::unscored, Agreement::known}) {
        for (const CheckedMean& mean : verification.means) {
            if (mean.agreement == agreement) differences.items.push_back(difference_line(mean));
        }
    }
    if (!differences.items.empty()) {
        blocks.emplace_back(doc::Paragraph{"The cells that are not within the tolerance:"});
        blocks.emplace_back(std::move(differences));
    }
    if (!verification.tests.empty()) blocks.emplace_back(verdict_table(verification));
    blocks.emplace_back(mean_table(verification));
    return blocks;
}

}  // namespace mdcbench
