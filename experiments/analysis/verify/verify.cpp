#include "experiments/analysis/verify/verify.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "core/model/old_models.hpp"
#include "core/model/registry.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

const MetricScores* scores_of(const ScoreBoard& board, const std::string& key) {
    const auto found = std::ranges::find(board.metrics, key, &MetricScores::key);
    return found == board.metrics.end() ? nullptr : &*found;
}

/// Whether the suite was to measure this cell, even if its units then failed.
bool is_attempted(const ScoreCell& cell) {
    return cell.state != CellState::absent && cell.state != CellState::inapplicable &&
           cell.origin == Origin::measured;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
    if (!position_of(name, names)) names.push_back(name);
}

Agreement agreement_of(const CheckedMean& checked, double tolerance) {
    if (checked.column.match == Match::random) tolerance = checked.published.deviation.value_or(tolerance);
    const auto near = [&](double value) {
        return std::abs(checked.ours.mean - value) <= tolerance + score_resolution;
    };
    if (!checked.ours.scored()) return Agreement::unscored;
    if (near(checked.published.mean)) return Agreement::within;
    return checked.listed && near(checked.listed->expected) ? Agreement::known : Agreement::differs;
}

/// Finds a paper's rows and columns in a suite.
class PaperCheck {
public:
    PaperCheck(const SuiteResults& suite, const Published& source, double tolerance)
        : suite_(suite),
          source_(source),
          board_(score_board(suite)),
          result_{.source = &source, .title = source.title, .tolerance = tolerance} {
        for (const std::string& name : source.column_names())
            methods_[name] = methods_for(source.column(name));
    }

    [[nodiscard]] Verification run() && {
        for (const PublishedMean& mean : source_.means) {
            if (source_.objection_to(mean.cell) != nullptr) continue;
            ++result_.published_means;
            if (!compare(mean)) ++result_.absent_means;
        }
        for (const PublishedTest& test : source_.tests) {
            if (const std::optional<Finding> ours = repeat(test)) result_.tests.push_back({test, *ours});
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] std::vector<std::size_t> methods_for(const PublishedColumn& column) const {
        std::vector<std::size_t> found;
        for (const std::size_t m : board_.all_methods()) {
            const MethodRecord& method = suite_.methods[m];
            const bool namesake = method.base.empty() && lower_case(method.name) == lower_case(column.name);
            if (namesake || has_set_up(method, column)) found.push_back(m);
        }
        return found;
    }

    /// The suite's data sets that a paper calls by this name, with the authors' own file first. A user's file
    /// that merely shares the name is not among them.
    [[nodiscard]] std::vector<std::size_t> datasets_for(const std::string& published) const {
        std::vector<std::size_t> found;
        for (std::size_t d = 0; d < suite_.datasets.size(); ++d) {
            const DatasetRecord& dataset = suite_.datasets[d];
            if (dataset.kind == DatasetKind::user || dataset.printed_name() != published) continue;
            found.insert(dataset.kind == DatasetKind::original ? found.begin() : found.end(), d);
        }
        return found;
    }

    /// Records the suite's scores beside a published mean. Returns whether the suite has any.
    bool compare(const PublishedMean& mean) {
        const MetricScores* metric = scores_of(board_, mean.cell.metric);
        if (metric == nullptr) return false;
        bool found = false;
        for (const std::size_t d : datasets_for(mean.cell.dataset)) {
            for (const std::size_t m : methods_.at(mean.cell.method)) {
                if (!is_attempted(metric->cells(d, m))) continue;
                add(mean, suite_.datasets[d], suite_.methods[m], metric->cells(d, m));
                found = true;
            }
        }
        return found;
    }

    void add(const PublishedMean& mean, const DatasetRecord& dataset, const MethodRecord& method,
             const ScoreCell& ours) {
        // An outside method is matched by its name alone, as its parameters are unknown.
        CheckedMean checked{.published = mean,
                            .column = method.base.empty() ? PublishedColumn{.name = mean.cell.method}
                                                          : source_.column(mean.cell.method),
                            .dataset = dataset.name,
                            .method = method.name,
                            .kind = dataset.kind,
                            .ours = ours};
        for (const KnownDifference& known : source_.known_differences) {
            if (known.cell == PublishedCell{dataset.name, mean.cell.method, mean.cell.metric})
                checked.listed = known;
        }
        checked.agreement = agreement_of(checked, result_.tolerance);
        const bool same_folds = source_.folds == SourceFolds::collection &&
                                dataset.kind == DatasetKind::original && follows_papers(dataset);
        const bool binding = checked.column.match != Match::rough && (same_folds || source_.checks_rebuilt);
        (binding ? result_.means : result_.rough).push_back(std::move(checked));
        if (binding && !follows_papers(dataset)) add_once(result_.other_protocol, dataset.name);
    }

    [[nodiscard]] std::optional<std::size_t> built_in_method_for(const std::string& column) const {
        for (const std::size_t m : methods_.at(column)) {
            if (!suite_.methods[m].base.empty()) return m;
        }
        return std::nullopt;
    }

    /// Repeats a published test with the suite's scores on the paper's data sets, and on no others.
    [[nodiscard]] std::optional<Finding> repeat(const PublishedTest& test) const {
        const std::optional<std::size_t> control = built_in_method_for("SFAM");
        const std::optional<std::size_t> other = built_in_method_for(test.against);
        const MetricScores* metric = scores_of(board_, test.metric);
        if (!control || !other || metric == nullptr) return std::nullopt;
        std::vector<double> leads;
        for (const PublishedMean& mean : source_.means) {
            if (mean.cell.method != test.against || mean.cell.metric != test.metric) continue;
            const std::vector<std::size_t> datasets = datasets_for(mean.cell.dataset);
            if (datasets.empty()) return std::nullopt;
            const ScoreCell& ours = metric->cells(datasets.front(), *control);
            const ScoreCell& theirs = metric->cells(datasets.front(), *other);
            if (!ours.scored() || !theirs.scored()) return std::nullopt;
            leads.push_back(metric->lead(ours.mean, theirs.mean));
        }
        return finding_of(wilcoxon(leads));
    }

    const SuiteResults& suite_;
    const Published& source_;
    ScoreBoard board_;
    std::map<std::string, std::vector<std::size_t>> methods_;  // by the paper's column
    Verification result_;
};

bool same_data_and_folds(const DatasetRecord& a, const DatasetRecord& b) {
    const auto facts = [](const DatasetRecord& dataset) {
        const std::vector<std::string> checksums = mapped(dataset.checksums, &FileChecksum::sha256);
        const ProtocolRecord& protocol = dataset.protocol;
        return std::tuple(checksums, dataset.rows, dataset.encoded_features, protocol.source, protocol.folds,
                          protocol.repeats, protocol.seed, protocol.scaled_per_fold, protocol.group,
                          protocol.time, protocol.handicap.text(), mapped(dataset.splits, &SplitSize::test));
    };
    return facts(a) == facts(b);
}

/// Whether `method` has all the parameter values of `earlier`. It may have more, if a later release ran it.
bool keeps_parameters(const MethodRecord& method, const MethodRecord& earlier) {
    return method.base == earlier.base && method.seeds == earlier.seeds &&
           std::ranges::all_of(earlier.parameters,
                               [&](const Setting& setting) { return is_among(setting, method.parameters); });
}

}  // namespace

std::size_t Verification::count(Agreement agreement) const {
    return static_cast<std::size_t>(std::ranges::count(means, agreement, &CheckedMean::agreement));
}

Verification verify(const SuiteResults& suite, const Published& source, double tolerance) {
    return PaperCheck(suite, source, tolerance).run();
}

Verification verify_rerun(const SuiteResults& suite, const SuiteResults& earlier, const std::string& title,
                          double tolerance) {
    Verification result{.title = title, .tolerance = tolerance};
    const ScoreBoard board = score_board(suite);
    const auto compare = [&](const PublishedMean& mean, const DatasetRecord& dataset,
                             const MethodRecord& method) {
        const std::optional<std::size_t> d = position_of(dataset.name, board.datasets);
        const std::optional<std::size_t> m = position_of(method.name, board.methods);
        const MetricScores* metric = scores_of(board, mean.cell.metric);
        if (!d || !m || metric == nullptr || !is_attempted(metric->cells(*d, *m))) return false;
        CheckedMean& checked = result.means.emplace_back(CheckedMean{.published = mean,
                                                                     .dataset = dataset.name,
                                                                     .method = method.name,
                                                                     .kind = dataset.kind,
                                                                     .ours = metric->cells(*d, *m)});
        checked.agreement = agreement_of(checked, tolerance);
        if (!same_data_and_folds(suite.datasets[*d], dataset)) add_once(result.other_protocol, dataset.name);
        if (!keeps_parameters(suite.methods[*m], method)) add_once(result.other_parameters, method.name);
        return true;
    };
    for (const MetricScores& metric : score_board(earlier).metrics) {
        for (std::size_t d = 0; d < earlier.datasets.size(); ++d) {
            for (std::size_t m = 0; m < earlier.methods.size(); ++m) {
                const ScoreCell& cell = metric.cells(d, m);
                if (!cell.scored() || !is_attempted(cell)) continue;
                ++result.published_means;
                const PublishedMean mean{{earlier.datasets[d].name, earlier.methods[m].name, metric.key},
                                         cell.mean};
                if (!compare(mean, earlier.datasets[d], earlier.methods[m])) ++result.absent_means;
            }
        }
    }
    return result;
}

bool has_set_up(const MethodRecord& method, const PublishedColumn& column) {
    const MethodEntry* entry = method_named(column.method);
    if (entry == nullptr || method.base != entry->name || !method.grid.empty()) return false;
    std::vector<Assignment> given;
    for (const Setting& one : method.parameters) {
        if (!position_of(one.name, column.free)) given.push_back({one.name, value_text(one.value)});
    }
    try {
        return MethodSettings(*entry, renamed_settings(*entry, given)).settings() ==
               MethodSettings::from_text(*entry, column.settings).settings();
    } catch (const InputError&) {
        return false;  // a tuned parameter has a list for its value
    }
}

}  // namespace mdcbench
