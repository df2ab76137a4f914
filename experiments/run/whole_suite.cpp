#include "experiments/run/whole_suite.hpp"

#include "experiments/results/result_folder.hpp"
#include "experiments/results/store/join.hpp"

namespace mdcbench {

SuiteResults write_suite_results(const Plan& plan, const std::filesystem::path& folder) {
    const UnitStore store(folder);
    SuiteResults results = collect_units(plan.suite, plan.units, store);
    write_results(results, folder);
    drop_shard_plan(store);
    return results;
}

}  // namespace mdcbench
