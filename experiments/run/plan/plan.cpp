#include "experiments/run/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "core/model/method.hpp"
#include "core/support/embedded.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/support/place.hpp"
#include "core/support/sha256.hpp"
#include "core/support/text.hpp"
#include "experiments/results/figure_contents.hpp"
#include "experiments/run/outside/outside_methods.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

#ifdef __clang__
constexpr std::string_view compiler_name = "Clang " __clang_version__;
#else
constexpr std::string_view compiler_name = "GCC " __VERSION__;
#endif

std::string processor_model() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
    }
    return "unknown";
}

constexpr std::size_t max_units = 5'000'000;
/// Raise it when encoding, seeding, tuning or a metric changes its results, so that no stored unit is reused.
constexpr std::size_t harness_version = 2;

MethodRecord record_of(const MethodConfig& method, const Protocol& protocol) {
    const MethodSource& source = method.candidates[0];
    MethodRecord record{.name = method.name,
                        .parameters = settings_of(method, 0),
                        .score_kind = score_kind_of(method),
                        .seeds = seeds_of(method, protocol.seeds),
                        .latex = method.latex};
    if (const auto* settings = std::get_if<MethodSettings>(&source)) {
        record.base = settings->entry().name;
        record.note = settings->entry().note;
    } else if (std::holds_alternative<ImportedPredictions>(source)) {
        record.note = "Its predictions were made elsewhere, so its times are not known.";
    }
    if (!method.tuning) {
        record.grid = method.grid;
        return record;
    }
    // A tuned parameter has no one value: list those that it is chosen from.
    for (std::size_t axis = 0; axis < method.grid.size(); ++axis) {
        const std::vector<std::string> choices = mapped(grid_values(method, axis), value_text);
        for (Setting& setting : record.parameters) {
            if (setting.name == method.grid[axis]) setting.value = choices;
        }
    }
    return record;
}

/// What can be said of a method only once the data sets are known.
void describe_cells(const MethodConfig& method, const SuiteResults& suite, MethodRecord& record,
                    const std::string& file) try {
    for (const DatasetRecord& dataset : suite.datasets) {
        if (position_of(dataset.entry_name(), method.skip.datasets))
            record.skipped.push_back({dataset.name, method.skip.why});
    }
    if (const auto* quoted = std::get_if<QuotedColumn>(method.candidates.data()))
        quote(*quoted, suite, record);
} catch (const InputError& error) {
    throw placed(error, {.file = file, .key = method.name});
}

void check_method_on(const MethodConfig& method, bool takes_weights, const FoldedDataset& dataset,
                     const std::string& file) try {
    if (!takes_weights && !dataset.table().y.weights().empty()) refuse_weights();
    for (const MethodSource& source : method.candidates) {
        if (const auto* settings = std::get_if<MethodSettings>(&source)) settings->check(dataset.shape());
    }
    if (!method.tuning) return;
    const Metric& metric = metric_named(method.tuning->metric);
    if (const auto reason = why_not(metric, dataset.record().is_multi_label(), score_kind_of(method))) {
        throw InputError(
            {.cause = fmt::format("{} {}", metric.key, *reason), .cure = "tune by another \"metric\""});
    }
} catch (const InputError& error) {
    InputError::Details details = error.details();
    if (!file.empty()) {
        details.cure +=
            fmt::format(R"({}leave the set out with "skip": {{"datasets": ["{}"], "why": "..."}})",
                        details.cure.empty() ? "" : ", or ", dataset.record().entry_name());
    }
    throw placed(InputError(std::move(details)),
                 {.file = file, .key = method.name + " on " + dataset.record().name});
}

/// A metric that applies to some units shows a dash for the others; one that applies to none is a mistake.
void check_metric_applies(const Metric& metric, const SuiteResults& suite, const std::string& file) {
    const bool multi_label = std::ranges::any_of(suite.datasets, &DatasetRecord::is_multi_label);
    std::optional<std::string_view> reason;
    for (const MethodRecord& method : suite.methods) {
        reason = why_not(metric, multi_label, method.score_kind);
        if (!reason) return;
    }
    throw InputError(
        {.file = file,
         .key = "metrics",
         .cause = fmt::format("{} applies to nothing in this suite, as it {}", metric.key, *reason),
         .cure = "remove it"});
}

std::vector<UnitAddress> list_units(const Plan& plan) {
    std::vector<std::size_t> order = all_rows(plan.datasets.size());
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t d) { return plan.datasets[d].unit_cost(); });
    std::vector<UnitAddress> units;
    for (const std::size_t d : order) {
        const FoldedDataset& dataset = plan.datasets[d];
        for (std::size_t fold = 0; fold < dataset.splits().size(); ++fold) {
            const std::string fingerprint = dataset.fingerprint(fold);
            for (std::size_t m = 0; m < plan.methods.size(); ++m) {
                if (!plan.suite.methods[m].runs_on(dataset.record().name)) continue;
                const SuiteMethod& method = plan.methods[m].value();
                std::string identity = method.identity;
                if (method.identity_on_fold) identity += method.identity_on_fold(dataset.record().name, fold);
                for (std::size_t draw = 0; draw < plan.suite.methods[m].seeds; ++draw) {
                    const std::string parts = fmt::format("{} {} {} {}", harness_version, fingerprint,
                                                          dataset.seed(fold, draw), identity);
                    units.push_back(
                        {.dataset = d, .method = m, .fold = fold, .key = sha256(parts), .draw = draw});
                }
            }
        }
    }
    return units;
}

std::vector<MethodConfig> add_methods(const Config& config, Plan& plan) {
    std::vector<MethodConfig> methods;
    for (const MethodConfig& entry : config.methods) {
        for (MethodConfig& method : expand_grid(entry)) {
            try {
                connect_to_python(method, config);
                plan.methods.push_back(make_suite_method(method, config.folder, config.protocol));
            } catch (const InputError& error) {
                throw placed(error, {.file = config.file, .key = entry.name});
            }
            MethodRecord& record = plan.suite.methods.emplace_back(record_of(method, config.protocol));
            if (plan.methods.back()) record.code = plan.methods.back()->code;
            methods.push_back(std::move(method));
        }
        const auto* program = std::get_if<OutsideProgram>(entry.candidates.data());
        if (program != nullptr && program->python.empty() && plan.suite.methods.back().code.files.empty()) {
            plan.warnings.push_back(
                {.kind = "code_not_watched",
                 .text = "its command names no script, so a rerun cannot tell when its code has changed",
                 .cure = "list its code",
                 .options = {{"files"}},
                 .source = entry.name});
        }
    }
    return methods;
}

void add_datasets(const Config& config, const std::filesystem::path& data_dir, Plan& plan) {
    require_catalog_files(config.datasets, data_dir);
    // Imported predictions are for the folds that `data export` writes, which have whole rows alone.
    const bool imports = std::ranges::any_of(config.methods, [](const MethodConfig& method) {
        return std::holds_alternative<ImportedPredictions>(method.candidates.front());
    });
    for (DatasetOptions options : config.datasets) {
        options.read.keeps_blanks = !options.path.empty() && !imports;
        const FoldedDataset dataset(open_dataset(options, data_dir), config.protocol, options.read);
        for (const Handicap& handicap : config.protocol.handicaps()) {
            plan.datasets.push_back(dataset.under(handicap));
            plan.suite.datasets.push_back(plan.datasets.back().record());
        }
        for (const Warning& warning : dataset.record().warnings)
            plan.warnings.push_back(warning.from(options.name));
    }
}

/// Repeats each comparison under each of several handicaps, and gives each varied key its curve.
void follow_handicaps(SuiteResults& suite) {
    const std::vector<std::string> varied = suite.datasets.front().protocol.handicap.varied;
    if (varied.empty()) return;
    std::vector<Comparison> given = std::exchange(suite.comparisons, {});
    if (given.empty()) given.push_back({.control = suite.methods.front().name});
    for (const Comparison& comparison : given) {
        std::size_t number = 0;
        for (const auto& [label, names] : sets_by_handicap(suite).groups) {
            Comparison& part = suite.comparisons.emplace_back(comparison);
            part.title += (part.title.empty() ? "With " : ", with ") + label;
            if (!part.name.empty()) part.name += fmt::format("-{}", ++number);
            if (part.datasets.empty()) {
                part.datasets = names;
            } else {
                for (std::string& name : part.datasets) name = fmt::format("{}({})", name, label);
            }
        }
    }
    for (const std::string& key : varied) {
        const auto shows_key = [&](const FigureRequest& figure) {
            return lower_case(figure.parameter) == key;
        };
        if (std::ranges::none_of(suite.figures, shows_key))
            suite.figures.push_back({.type = FigureType::curve, .parameter = key});
    }
}

}  // namespace

Plan make_plan(const Config& config, const std::filesystem::path& data_dir) {
    Plan plan{.suite = {.name = config.name,
                        .description = config.description,
                        .config = config_text(config),
                        .environment = {std::string(program_version()), std::string(trim(compiler_name)),
                                        processor_model(), thread_count()},
                        .metrics = config.metrics,
                        .comparisons = config.comparisons,
                        .figures = config.figures}};
    const std::vector<MethodConfig> methods = add_methods(config, plan);
    add_datasets(config, data_dir, plan);
    follow_handicaps(plan.suite);
    for (std::size_t m = 0; m < methods.size(); ++m)
        describe_cells(methods[m], plan.suite, plan.suite.methods[m], config.file);
    check_figures(plan.suite, config.file);
    for (const Metric* metric : config.metrics) check_metric_applies(*metric, plan.suite, config.file);
    for (const FoldedDataset& dataset : plan.datasets) {
        std::vector<std::string> searching;
        for (std::size_t m = 0; m < methods.size(); ++m) {
            if (!plan.suite.methods[m].runs_on(dataset.record().name)) continue;
            check_method_on(methods[m], plan.methods[m]->takes_weights, dataset, config.file);
            if (plan.methods[m]->neighbours > 0) searching.push_back(methods[m].name);
        }
        if (const auto warning = long_search_warning(dataset.table(), searching))
            plan.warnings.push_back(warning->from(dataset.record().name));
    }
    std::size_t runs = 0;
    for (const MethodRecord& method : plan.suite.methods) runs += method.seeds;
    if (fold_count(plan) * runs > max_units) {
        throw InputError({.file = config.file,
                          .cause = fmt::format("the suite has more than {} units of work", max_units),
                          .cure = "use fewer folds, repeats, seeds or grid values"});
    }
    plan.units = list_units(plan);
    if (plan.units.empty()) {
        throw InputError({.file = config.file,
                          .key = "methods",
                          .cause = "every cell is quoted or skipped, so there is nothing to run",
                          .cure = "add a method, or test published means alone with `mdcbench compare`"});
    }
    return plan;
}

void require_memory_for_folds(const Plan& plan) {
    for (const FoldedDataset& dataset : plan.datasets)
        require_memory(dataset.size().least_bytes(), "one fold of " + dataset.record().name);
}

std::size_t fold_count(const Plan& plan) {
    std::size_t count = 0;
    for (const FoldedDataset& dataset : plan.datasets) count += dataset.splits().size();
    return count;
}

std::vector<UnitAddress> units_of_shard(const Plan& plan, const Shard& shard) {
    std::vector<UnitAddress> units;
    std::size_t turn = 0;
    for (std::size_t i = 0; i < plan.units.size(); ++i) {
        const UnitAddress& unit = plan.units[i];
        if (i > 0 && (unit.dataset != plan.units[i - 1].dataset || unit.fold != plan.units[i - 1].fold))
            ++turn;
        if (turn % shard.count == shard.index) units.push_back(unit);
    }
    return units;
}

std::vector<bool> Fresh::among(const SuiteResults& suite) const {
    const std::vector<std::string> names = method_names(suite);
    std::vector<bool> fresh(names.size(), all);
    for (const std::string& wanted : methods) {
        const std::optional<std::size_t> named = position_of(wanted, names);
        bool found = false;
        for (std::size_t m = 0; m < names.size(); ++m) {
            const bool of_its_grid =
                !suite.methods[m].grid.empty() && lower_case(names[m]).starts_with(lower_case(wanted) + '(');
            if (named == m || of_its_grid) fresh[m] = found = true;
        }
        if (found) continue;
        throw InputError({.key = "fresh",
                          .cause = "'" + wanted + "' is not a method of this suite",
                          .cure = did_you_mean(wanted, names)});
    }
    return fresh;
}

}  // namespace mdcbench
