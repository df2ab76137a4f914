#include "experiments/results/suite_results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/text.hpp"

namespace mdcbench {

std::string ProtocolRecord::folds_text() const {
    if (source == SplitSource::train_test) return "train/test";
    if (source == SplitSource::holdout)
        return repeats > 1 ? fmt::format("{} x hold-out", repeats) : "hold-out";
    return fmt::format("{}{} {}", repeats > 1 ? fmt::format("{} x ", repeats) : "", folds,
                       name_of(source, split_sources));
}

std::string DatasetRecord::entry_name() const {
    return protocol.handicap.varied.empty() ? name : name.substr(0, name.rfind('('));
}

bool DatasetRecord::is_multi_label() const {
    return std::ranges::all_of(
        dimensions, [](const DimensionRecord& dimension) { return dimension.classes.size() <= 2; });
}

const SkippedSet* MethodRecord::skip_of(const std::string& dataset) const {
    const auto found = std::ranges::find(skipped, dataset, &SkippedSet::dataset);
    return found == skipped.end() ? nullptr : &*found;
}

std::string MethodRecord::entry_name() const {
    return grid.empty() ? name : name.substr(0, name.rfind("(" + grid.front() + "="));
}

std::optional<double> MethodRecord::number(const std::string& parameter) const {
    for (const Setting& setting : parameters) {
        if (setting.name != parameter) continue;
        if (const auto* real = std::get_if<double>(&setting.value)) return *real;
        if (const auto* whole = std::get_if<std::size_t>(&setting.value)) return static_cast<double>(*whole);
    }
    return std::nullopt;
}

std::optional<std::size_t> position_of(const std::string& name, const std::vector<std::string>& names) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, lower_case(name), lower_case);
    if (found == names.end()) return std::nullopt;
    return static_cast<std::size_t>(found - names.begin());
}

std::vector<std::string> dataset_names(const SuiteResults& suite) {
    return mapped(suite.datasets, &DatasetRecord::name);
}

std::vector<std::string> method_names(const SuiteResults& suite) {
    return mapped(suite.methods, &MethodRecord::name);
}

std::vector<std::string> keys_of(const Metrics& metrics) {
    return mapped(metrics, [](const Metric* metric) { return std::string(metric->key); });
}

Gathered<std::string> sets_by_handicap(const SuiteResults& suite) {
    Gathered<std::string> names;
    for (const DatasetRecord& dataset : suite.datasets)
        names.add(dataset.protocol.handicap.label(), dataset.name);
    return names;
}

SuiteResults part_for(const Comparison& comparison, const SuiteResults& suite) {
    const auto places = [](const std::vector<std::string>& wanted, const std::vector<std::string>& all) {
        return mapped(wanted.empty() ? all : wanted,
                      [&](const auto& name) { return position_of(name, all).value(); });
    };
    const std::vector<std::size_t> metrics = places(comparison.metrics, keys_of(suite.metrics));
    const auto chosen = [&](const auto& all) {
        return mapped(metrics, [&](std::size_t metric) { return all.at(metric); });
    };
    SuiteResults part{.environment = suite.environment,
                      .metrics = chosen(suite.metrics),
                      .methods = suite.methods,
                      .cpu_seconds = suite.cpu_seconds};
    for (const std::size_t dataset : places(comparison.datasets, dataset_names(suite))) {
        for (const UnitResult& unit : suite.units) {
            if (unit.dataset != dataset) continue;
            UnitResult& kept = part.units.emplace_back(unit);
            kept.dataset = part.datasets.size();
            if (!unit.failure) kept.scores.metrics = chosen(unit.scores.metrics);
            for (MetricRow& row : kept.by_seed) row = chosen(row);
        }
        part.datasets.push_back(suite.datasets[dataset]);
    }
    const std::vector<std::string> names = dataset_names(part);
    for (MethodRecord& method : part.methods) {
        std::erase_if(method.skipped,
                      [&](const SkippedSet& set) { return !position_of(set.dataset, names); });
        if (!method.quoted) continue;
        std::erase_if(method.quoted->cells, [&](const QuotedCell& cell) {
            return !position_of(cell.dataset, names) || !position_of(cell.metric, keys_of(part.metrics));
        });
    }
    return part;
}

UnitGrid unit_grid(const SuiteResults& suite) {
    UnitGrid grid(suite.datasets.size(), suite.methods.size());
    for (std::size_t d = 0; d < grid.rows(); ++d) {
        const DatasetRecord& dataset = suite.datasets[d];
        for (std::size_t m = 0; m < grid.cols(); ++m) {
            if (suite.methods[m].runs_on(dataset.name)) grid(d, m).resize(dataset.splits.size());
        }
    }
    for (const UnitResult& unit : suite.units) grid(unit.dataset, unit.method).at(unit.fold) = &unit;
    return grid;
}

UnitCounts count_units(const SuiteResults& suite) {
    UnitCounts counts;
    const UnitGrid grid = unit_grid(suite);
    for (const auto& folds : grid.values()) counts.planned += folds.size();
    counts.missing = counts.planned - suite.units.size();
    for (const UnitResult& unit : suite.units) {
        if (unit.failure) ++counts.failed;
    }
    return counts;
}

}  // namespace mdcbench
