#include "experiments/analysis/verify/verify.hpp"

#include <algorithm>
#include <cmath>

namespace mdcbench {
namespace {

/// Finds the paper's names in a suite.
struct PaperNames {
    const SuiteResults& suite;
    ScoreBoard board = score_board(suite);

    /// A user's file that merely shares the name is not the paper's set.
    [[nodiscard]] std::optional<std::size_t> dataset(const std::string& name) const {
        const std::optional<std::size_t> found = position_of(name, board.datasets);
        if (!found) return found;
        const DatasetKind kind = suite.datasets[*found].kind;
        return kind == DatasetKind::original || kind == DatasetKind::rebuilt ? found : std::nullopt;
    }

    [[nodiscard]] std::optional<std::size_t> method(const std::string& name) const {
        const std::optional<std::size_t> found = position_of(name, board.methods);
        if (!found || suite.methods[*found].base != name) return std::nullopt;
        // The paper's methods are over the default learner, which a record does not list.
        const std::vector<Setting>& parameters = suite.methods[*found].parameters;
        const bool other_learner =
            std::any_of(parameters.begin(), parameters.end(),
                        [](const Setting& setting) { return setting.name == "learner"; });
        return other_learner ? std::nullopt : found;
    }

    [[nodiscard]] const MetricScores* metric(const std::string& key) const {
        const auto found = std::find_if(board.metrics.begin(), board.metrics.end(),
                                        [&](const MetricScores& each) { return each.key == key; });
        return found == board.metrics.end() ? nullptr : &*found;
    }
};

Agreement agreement_of(const CheckedMean& checked, double tolerance) {
    const auto near = [&](double value) {
        return std::abs(checked.ours.mean - value) <= tolerance + score_resolution;
    };
    if (!checked.ours.scored()) return Agreement::unscored;
    if (near(checked.published.mean)) return Agreement::within;
    return checked.listed && near(checked.listed->expected) ? Agreement::known : Agreement::differs;
}

bool follows_paper(const DatasetRecord& dataset) {
    const ProtocolRecord& protocol = dataset.protocol;
    const SplitSource source =
        dataset.kind == DatasetKind::original ? SplitSource::stored : SplitSource::random;
    return protocol.source == source && dataset.splits.size() == ProtocolRecord{}.folds &&
           protocol.repeats == 1 && !protocol.scaled_per_fold;
}

/// The test over the paper's sets alone, whatever else the suite has.
std::optional<Finding> repeat_test(const PaperNames& names, const Published& published,
                                   const PublishedTest& test) {
    const std::optional<std::size_t> control = names.method("SFAM");
    const std::optional<std::size_t> other = names.method(test.against);
    const MetricScores* metric = names.metric(test.metric);
    if (!control || !other || metric == nullptr) return std::nullopt;
    std::vector<double> leads;
    for (const PublishedMean& mean : published.means) {
        if (mean.cell.method != test.against || mean.cell.metric != test.metric) continue;
        const std::optional<std::size_t> dataset = names.dataset(mean.cell.dataset);
        if (!dataset || !metric->cells(*dataset, *control).scored() ||
            !metric->cells(*dataset, *other).scored())
            return std::nullopt;
        leads.push_back(
            metric->lead(metric->cells(*dataset, *control).mean, metric->cells(*dataset, *other).mean));
    }
    return finding_of(wilcoxon(leads));
}

}  // namespace

std::size_t Verification::count(Agreement agreement) const {
    return static_cast<std::size_t>(std::count_if(
        means.begin(), means.end(), [&](const CheckedMean& mean) { return mean.agreement == agreement; }));
}

Verification verify(const SuiteResults& suite, const Published& published, double tolerance) {
    const PaperNames names{suite};
    Verification result{.tolerance = tolerance, .published_means = published.means.size()};
    for (const PublishedMean& mean : published.means) {
        const std::optional<std::size_t> dataset = names.dataset(mean.cell.dataset);
        const std::optional<std::size_t> method = names.method(mean.cell.method);
        const MetricScores* metric = names.metric(mean.cell.metric);
        if (!dataset || !method || metric == nullptr) continue;
        const DatasetRecord& record = suite.datasets[*dataset];
        CheckedMean checked{.published = mean, .kind = record.kind, .ours = metric->cells(*dataset, *method)};
        for (const KnownDifference& known : published.known_differences) {
            if (known.cell == mean.cell) checked.listed = known;
        }
        checked.agreement = agreement_of(checked, tolerance);
        result.means.push_back(std::move(checked));
        if (!follows_paper(record) && !position_of(record.name, result.other_protocol))
            result.other_protocol.push_back(record.name);
    }
    for (const PublishedTest& test : published.tests) {
        if (const std::optional<Finding> ours = repeat_test(names, published, test))
            result.tests.push_back({test, *ours});
    }
    return result;
}

}  // namespace mdcbench
