#include "experiments/report/suite_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/support/text.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"

namespace mdcbench {
namespace {

std::string class_counts_text(const DatasetRecord& dataset) {
    constexpr std::size_t most_listed = 16;
    const auto sizes =
        mapped(dataset.dimensions, [](const DimensionRecord& one) { return one.classes.size(); });
    const auto [least, most] = std::ranges::minmax(sizes);
    if (least == most) return std::to_string(least);
    return sizes.size() <= most_listed ? fmt::format("{}", fmt::join(sizes, ","))
                                       : fmt::format("{} to {}", least, most);
}

std::string feature_counts_text(const DatasetRecord& dataset) {
    std::vector<std::string> parts;
    if (dataset.numeric_features > 0) parts.push_back(fmt::format("{}n", dataset.numeric_features));
    if (dataset.nominal_features > 0) parts.push_back(fmt::format("{}x", dataset.nominal_features));
    return join(parts, ", ");
}

doc::Row accuracy_cells(std::span<const std::vector<const UnitResult*>> by_method,
                        const std::vector<std::size_t>& methods, std::size_t dimension) {
    const std::vector<ScoreCell> cells = mapped(methods, [&](std::size_t method) {
        const std::vector<const UnitResult*>& units = by_method[method];
        if (state_of(units) != CellState::scored) return ScoreCell{.state = state_of(units)};
        return ScoreCell::of(mapped(units, [&](const UnitResult* unit) {
            const double accuracy = unit->scores.accuracy.at(dimension);
            return std::isnan(accuracy) ? std::nullopt : std::optional(accuracy);
        }));
    });
    return ranked_cells(cells, Better::higher);
}

/// Predictions that were made elsewhere have no times.
bool has_times(const MethodRecord& method, const std::vector<const UnitResult*>& folds) {
    return state_of(folds) == CellState::scored &&
           (!method.base.empty() || summed_seconds(folds).total() > 0);
}

doc::Panel timing_panel(const SuiteResults& suite, const std::vector<std::size_t>& methods, std::string title,
                        const std::function<double(const UnitSeconds&)>& part) {
    const UnitGrid grid = unit_grid(suite);
    doc::Panel panel{.title = std::move(title), .columns = {{"Data Set"}}};
    panel.add_columns(names_at(method_names(suite), methods), doc::Align::right);
    for (const DatasetRecord& dataset : suite.datasets) panel.rows.push_back({{dataset.name}});
    doc::Row sums{{.text = "All sets", .ruled = true}};
    for (const std::size_t m : methods) {
        double sum = 0;
        bool whole = true;
        for (std::size_t d = 0; d < grid.rows(); ++d) {
            const bool timed = has_times(suite.methods[m], grid(d, m));
            const double seconds = timed ? part(summed_seconds(grid(d, m))) : 0;
            panel.rows[d].push_back({timed ? seconds_text(seconds) : unscored_text(state_of(grid(d, m)))});
            sum += seconds;
            whole = whole && timed;
        }
        sums.push_back({whole ? seconds_text(sum) : unscored_text(CellState::inapplicable)});
    }
    if (grid.rows() > 1) panel.rows.push_back(std::move(sums));
    return panel;
}

std::string seed_spread_text(const std::vector<const UnitResult*>& units, std::size_t metric) {
    if (state_of(units) != CellState::scored) return unscored_text(state_of(units));
    std::vector<double> means;
    for (std::size_t seed = 0; seed < units.front()->by_seed.size(); ++seed) {
        MetricRow folds = mapped(units, [&](const auto* unit) { return unit->by_seed.at(seed).at(metric); });
        if (const ScoreCell cell = ScoreCell::of(std::move(folds)); cell.scored()) means.push_back(cell.mean);
    }
    const std::optional<double> spread = sample_deviation(means);
    return spread ? score_text(*spread, 4) : unscored_text(CellState::inapplicable);
}

/// The most frequent first.
std::vector<std::pair<std::string, std::size_t>> counted_choices(
    const std::vector<const UnitResult*>& units) {
    std::map<std::string, std::size_t> counts;
    for (const UnitResult* unit : units) {
        if (unit != nullptr && !unit->chosen.empty()) ++counts[settings_text(unit->chosen)];
    }
    std::vector<std::pair<std::string, std::size_t>> choices(counts.begin(), counts.end());
    std::ranges::stable_sort(choices, std::greater(), [](const auto& choice) { return choice.second; });
    return choices;
}

}  // namespace

std::string settings_text(const std::vector<Setting>& settings) {
    return join(mapped(settings, setting_text), ", ");
}

doc::Table dataset_table(const SuiteResults& suite) {
    doc::Panel panel{.columns = {{"Data Set"}}};
    panel.add_columns({"#Exam.", "#Dim."}, doc::Align::right);
    panel.add_columns({"#Labels/Dim.", "#Features", "Kind", "Folds"});
    for (const DatasetRecord& dataset : suite.datasets) {
        panel.rows.push_back({{dataset.name},
                              {std::to_string(dataset.rows)},
                              {std::to_string(dataset.dimensions.size())},
                              {class_counts_text(dataset)},
                              {feature_counts_text(dataset)},
                              {kind_name(dataset.kind)},
                              {dataset.protocol.folds_text()}});
    }
    std::string note = "Features: n numeric, x nominal.";
    for (const DatasetKind kind : {DatasetKind::original, DatasetKind::rebuilt, DatasetKind::imitated}) {
        if (std::ranges::count(suite.datasets, kind, &DatasetRecord::kind) > 0)
            note += " " + kind_meaning(kind);
    }
    for (const DatasetRecord& dataset : suite.datasets) {
        if (!dataset.printed_as.empty())
            note += fmt::format(" Papers call {} {}.", dataset.name, dataset.printed_as);
    }
    return {.caption = "Data sets", .panels = {panel}, .notes = {note}};
}

std::vector<std::size_t> main_methods(const SuiteResults& suite) {
    std::vector<std::size_t> measured;
    std::vector<std::size_t> main;
    for (std::size_t m = 0; m < suite.methods.size(); ++m) {
        const MethodRecord& method = suite.methods[m];
        if (method.quoted) continue;
        measured.push_back(m);
        if (method.grid.empty() ||
            std::ranges::count(suite.comparisons, method.name, &Comparison::control) > 0)
            main.push_back(m);
    }
    return main.empty() ? measured : main;
}

doc::Table accuracy_table(const SuiteResults& suite, const std::vector<std::size_t>& methods) {
    const UnitGrid grid = unit_grid(suite);
    std::vector<doc::Panel> panels;
    for (std::size_t d = 0; d < grid.rows(); ++d) {
        const DatasetRecord& dataset = suite.datasets[d];
        doc::Panel& panel = panels.emplace_back(
            doc::Panel{.title = grid.rows() > 1 ? dataset.name : "", .columns = {{"Dimension"}}});
        panel.add_columns(names_at(method_names(suite), methods));
        for (std::size_t j = 0; j < dataset.dimensions.size(); ++j) {
            doc::Row& row = panel.rows.emplace_back(accuracy_cells(grid.row(d), methods, j));
            row.insert(row.begin(), {dataset.dimensions[j].name});
        }
    }
    // One data set's scores have a row per method, so a few dimensions follow suit.
    if (panels.size() == 1 && panels.front().rows.size() <= methods.size())
        panels = {panels.front().turned("Method")};
    return {.caption = "Accuracy per dimension",
            .panels = panels,
            .notes = skip_notes(suite, methods),
            .divisible = true};
}

UnitSeconds summed_seconds(const std::vector<const UnitResult*>& folds) {
    UnitSeconds sum;
    for (const UnitResult* unit : folds) {
        sum.fit += unit->seconds.fit;
        sum.predict += unit->seconds.predict;
        sum.shared += unit->seconds.shared;
    }
    return sum;
}

doc::Table timing_table(const SuiteResults& suite, const std::vector<std::size_t>& methods,
                        TimeDetail detail) {
    const bool parts = detail == TimeDetail::parts;
    doc::Table table{.caption = std::string(suite.cpu_seconds ? "CPU seconds" : "Wall-clock seconds") +
                                ", summed over the folds",
                     .panels = {timing_panel(suite, methods, parts ? "Total" : "", &UnitSeconds::total)},
                     .notes = skip_notes(suite, methods),
                     .divisible = true};
    if (parts) {
        table.panels.push_back(timing_panel(suite, methods, "Fit", &UnitSeconds::fit));
        table.panels.push_back(timing_panel(suite, methods, "Predict", &UnitSeconds::predict));
        table.panels.push_back(timing_panel(suite, methods, "Shared work", &UnitSeconds::shared));
    }
    if (std::ranges::any_of(methods, [&](std::size_t m) { return suite.methods[m].seeds > 1; }))
        table.notes.emplace_back("A time is that of one run, averaged over the seeds.");
    table.notes.push_back(
        fmt::format("Shared work, such as the neighbour search, is done once but charged in full to each "
                    "method that uses it, so a total is what the method would take alone. Run with {} on {}.",
                    counted(suite.environment.threads, "thread"), suite.environment.cpu));
    if (!suite.cpu_seconds) table.notes.emplace_back("Computing the units again gives CPU seconds.");
    return table;
}

std::optional<doc::Table> seeds_table(const SuiteResults& suite, std::vector<std::size_t> methods) {
    std::erase_if(methods, [&](std::size_t m) { return suite.methods[m].seeds == 1; });
    if (methods.empty()) return std::nullopt;
    const UnitGrid grid = unit_grid(suite);
    doc::Table table{.caption = "Standard deviation over the seeds of the mean over the folds",
                     .notes = skip_notes(suite, methods),
                     .divisible = true};
    for (std::size_t i = 0; i < suite.metrics.size(); ++i) {
        const auto cell = [&](std::size_t d, std::size_t m) {
            return doc::Cell{seed_spread_text(grid(d, methods[m]), i)};
        };
        table.panels.push_back(doc::Panel::grid(std::string(suite.metrics[i]->title), "Data Set",
                                                dataset_names(suite), names_at(method_names(suite), methods),
                                                cell, doc::Align::right));
    }
    return table;
}

std::optional<doc::Table> tuning_table(const SuiteResults& suite) {
    const UnitGrid grid = unit_grid(suite);
    doc::Panel panel{.columns = {{"Data Set"}, {"Method"}, {"Choice"}, {"Folds", doc::Align::right}}};
    for (std::size_t d = 0; d < grid.rows(); ++d) {
        for (std::size_t m = 0; m < grid.cols(); ++m) {
            for (const auto& [choice, folds] : counted_choices(grid(d, m))) {
                panel.rows.push_back(
                    {{suite.datasets[d].name}, {suite.methods[m].name}, {choice}, {std::to_string(folds)}});
            }
        }
    }
    if (panel.rows.empty()) return std::nullopt;
    return doc::Table{.caption = "What tuning chose on the training rows, and in how many folds",
                      .panels = {panel}};
}

}  // namespace mdcbench
