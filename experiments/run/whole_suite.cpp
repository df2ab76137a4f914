#include "experiments/run/whole_suite.hpp"

#include "experiments/results/result_folder.hpp"
#include "experiments/results/store/join.hpp"
#include "experiments/run/prediction_files.hpp"

namespace mdcbench {

SuiteResults write_suite_results(const Plan& plan, const std::filesystem::path& folder,
                                 bool with_predictions) {
    const UnitStore store(folder);
    SuiteResults results = collect_units(plan.suite, plan.units, store);
    write_results(results, folder);
    drop_shard_plan(store);
    if (remove_prediction_files(folder) || with_predictions) write_prediction_files(plan, folder);
    return results;
}

void write_joined_results(const std::filesystem::path& folder) {
    const std::optional<SuiteResults> joined = join_shards(folder);
    if (!joined) return;
    write_results(*joined, folder);
    remove_prediction_files(folder);
}

}  // namespace mdcbench
