// The library's way through a whole suite. It ends in a report, so it stands in the last room.

#include "core/support/parallel.hpp"
#include "core/support/text.hpp"
#include "experiments/report/report.hpp"
#include "experiments/results/store/ownership.hpp"
#include "experiments/run/messages.hpp"
#include "experiments/run/runner.hpp"
#include "experiments/run/whole_suite.hpp"
#include "mdcbench/suite.hpp"

namespace mdcbench {

SuiteOutcome run_suite(const std::filesystem::path& config, const std::filesystem::path& folder,
                       const SuiteOptions& options) {
    for (const OwnMethod& own : options.methods) {
        if ((own.method == nullptr && !own.with_parameters) || trim(own.name).empty())
            throw std::invalid_argument("a method of your own needs a name and a Method");
    }
    if (folder.empty()) throw std::invalid_argument("a suite needs a result folder");
    const Config suite = options.config_text.empty()
                             ? read_config(config, options.methods)
                             : parse_config(options.config_text, config, options.methods);
    require_own_folder(folder, suite.name);
    const Plan plan = make_plan(suite, data_folder(options.data_dir));
    require_memory_for_folds(plan);
    claim_folder(folder, suite.name, suite.folder);
    SuiteOutcome outcome{.warnings = plan.warnings};
    const auto on_failure = [&](const UnitAddress& unit, const std::string& reason) {
        outcome.failures.push_back(unit_text(plan.suite, unit) + ": " + reason);
    };
    std::vector<UnitAddress> together;
    std::vector<UnitAddress> alone;
    for (const UnitAddress& unit :
         survey_store(plan, plan.units, UnitStore(folder), {.all = options.fresh}).pending)
        (plan.methods[unit.method]->traits().alone ? alone : together).push_back(unit);
    run_units(plan, together, folder, {.on_failure = on_failure});
    with_thread_count(1, [&] { run_units(plan, alone, folder, {.on_failure = on_failure}); });
    std::sort(outcome.failures.begin(), outcome.failures.end());
    for (std::string& warning : unit_warnings(write_suite_results(plan, folder)))
        outcome.warnings.push_back(std::move(warning));
    outcome.tables = write_report(folder);
    return outcome;
}

}  // namespace mdcbench
