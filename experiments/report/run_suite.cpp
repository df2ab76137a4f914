#include "experiments/report/run_suite.hpp"

#include <algorithm>

#include "core/support/parallel.hpp"
#include "core/support/text.hpp"
#include "experiments/report/report.hpp"
#include "experiments/results/outputs.hpp"
#include "experiments/results/result_folder.hpp"
#include "experiments/results/store/join.hpp"
#include "experiments/results/store/ownership.hpp"

namespace mdcbench {

PreparedSuite prepare_suite(const Config& config, const SuiteRequest& request) {
    require_own_folder(request.out, config.name, config.origin);
    PreparedSuite suite{request, config.folder, config.origin, make_plan(config, request.data_dir)};
    const OutputFolder output(request.out);
    for (const FoldedDataset& dataset : suite.plan.datasets) {
        for (const SourceFile& file : dataset.table().files) {
            if (!output.wrote(std::filesystem::proximate(file.path, request.out))) continue;
            throw InputError({.file = file.path.string(),
                              .cause = "is both data and an output of this suite",
                              .cure = "copy it elsewhere"});
        }
    }
    suite.units = units_of_shard(suite.plan, request.shard.value_or(Shard{}));
    suite.workload = survey_store(suite.plan, suite.units, UnitStore(request.out), request.fresh);
    if (const std::size_t damaged = suite.workload.damaged; damaged > 0) {
        suite.plan.warnings.push_back(
            {.kind = "damaged_units",
             .text = "stored units that are damaged will run again: " + std::to_string(damaged)});
    }
    publish(suite.plan.warnings);
    return suite;
}

FinishedSuite run_prepared(const PreparedSuite& suite, const RunListener& listener) {
    const Plan& plan = suite.plan;
    const std::filesystem::path& out = suite.request.out;
    const UnitStore store(out);
    require_memory_for_folds(plan);
    claim_folder(out, plan.suite.name, suite.origin, suite.config_folder);
    // From the plan, `report` shows how far a stopped run got. That must not replace an earlier run's whole
    // results.
    if (suite.request.shard || sharded_suite_name(store) || !std::filesystem::exists(out / "manifest.json"))
        save_shard_plan(plan.suite, plan.units, store);

    std::vector<UnitAddress> together;
    std::vector<UnitAddress> alone;
    for (const UnitAddress& unit : suite.workload.pending)
        (plan.methods[unit.method].value().alone ? alone : together).push_back(unit);
    run_units(plan, together, out, listener);
    with_thread_count(1, [&] { run_units(plan, alone, out, listener); });

    FinishedSuite finished{collect_units(plan.suite, suite.units, store)};
    publish(unit_warnings(finished.results));
    if (suite.request.shard) return finished;
    write_results(finished.results, out);
    drop_shard_plan(store);
    if (suite.request.predictions || OutputFolder(out).has_any_in("predictions"))
        write_prediction_files(plan, out);
    finished.tables = write_report(out, &finished.report);
    return finished;
}

SuiteOutcome run_suite(const std::filesystem::path& config, const std::filesystem::path& folder,
                       const SuiteOptions& options) {
    for (const OwnMethod& own : options.methods) {
        if ((own.method == nullptr && !own.with_parameters) || trim(own.name).empty())
            throw std::invalid_argument("a method of your own needs a name and a Method");
    }
    if (folder.empty()) throw std::invalid_argument("a suite needs a result folder");
    return run_config(options.config_text.empty()
                          ? read_config(config, options.methods)
                          : parse_config(options.config_text, config, options.methods),
                      folder, options);
}

SuiteOutcome run_config(const Config& config, const std::filesystem::path& folder,
                        const SuiteOptions& options, doc::Document* report) {
    const PreparedSuite suite = prepare_suite(
        config, {.out = folder, .data_dir = data_folder(options.data_dir), .fresh = {.all = options.fresh}});
    SuiteOutcome outcome{.warnings = worded(suite.plan.warnings)};
    const auto on_failure = [&](const UnitAddress& unit, const std::string& reason) {
        outcome.failures.push_back(unit_text(suite.plan.suite, unit) + ": " + reason);
    };
    FinishedSuite finished = run_prepared(suite, {.on_failure = on_failure});
    std::ranges::sort(outcome.failures);
    extend(outcome.warnings, worded(unit_warnings(finished.results)));
    outcome.tables = finished.tables;
    if (report != nullptr) *report = std::move(finished.report);
    return outcome;
}

}  // namespace mdcbench
