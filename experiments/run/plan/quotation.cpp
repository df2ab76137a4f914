#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "experiments/run/plan/plan.hpp"
#include "experiments/suite/catalog/catalog.hpp"

namespace mdcbench {
namespace {

/// A row under the set's own name wins over one under an alias.
const PublishedMean* figure_for(const QuotedColumn& quoted, const DatasetRecord& dataset,
                                const Metric& metric) {
    const PublishedMean* found = nullptr;
    for (const PublishedMean& mean : quoted.figures.means) {
        const PublishedCell& cell = mean.cell;
        if (cell.method != quoted.column || cell.metric != metric.key) continue;
        if (lower_case(cell.dataset) == lower_case(dataset.entry_name())) return &mean;
        if (dataset.kind != DatasetKind::user && catalog_name(cell.dataset) == dataset.entry_name())
            found = &mean;
    }
    return found;
}

std::string measured_on(SourceFolds folds, const DatasetRecord& dataset) {
    if (!dataset.protocol.handicap.text().empty()) return "training rows that may have had no handicap";
    if (folds == SourceFolds::suite) return "";
    if (folds == SourceFolds::unknown || dataset.kind == DatasetKind::user)
        return "a file and folds that are not known to be ours";
    if (dataset.kind != DatasetKind::original) return "another file and other folds";
    return folds == SourceFolds::collection && follows_papers(dataset) ? "" : "other folds";
}

[[noreturn]] void refuse_empty(const QuotedColumn& quoted) {
    std::vector<std::string> sets;
    for (const PublishedMean& mean : quoted.figures.means) {
        if (mean.cell.method != quoted.column) continue;
        const UnusableCells* objection = quoted.figures.objection_to(mean.cell);
        if (objection != nullptr && objection->dataset.empty())
            throw InputError({.cause = objection->reason, .cure = "remove this entry"});
        if (!position_of(mean.cell.dataset, sets)) sets.push_back(mean.cell.dataset);
    }
    throw InputError({.cause = quoted.source + " has no usable figure for this suite's data sets and metrics",
                      .cure = "remove this entry, or use one of its sets: " + some_names(sets)});
}

}  // namespace

void quote(const QuotedColumn& quoted, const SuiteResults& suite, MethodRecord& record) {
    const Published& source = quoted.figures;
    Quotation quotation{.column = quoted.column.empty() ? record.name : quoted.column,
                        .citation = source.citation};
    for (const DatasetRecord& dataset : suite.datasets) {
        for (const Metric* metric : suite.metrics) {
            const PublishedMean* mean = figure_for(quoted, dataset, *metric);
            if (mean == nullptr || record.skip_of(dataset.name) != nullptr) continue;
            if (const UnusableCells* objection = source.objection_to(mean->cell)) {
                record.skipped.push_back({dataset.name, objection->reason});
            } else {
                quotation.cells.push_back({dataset.name, mean->cell.metric, mean->mean, mean->deviation,
                                           measured_on(source.folds, dataset)});
            }
        }
    }
    if (quotation.cells.empty()) refuse_empty(quoted);
    record.note = source.column(quoted.column).note;
    record.quoted = std::move(quotation);
}

}  // namespace mdcbench
