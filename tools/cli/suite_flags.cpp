#include "tools/cli/suite_flags.hpp"

#include <fmt/format.h>

#include "core/support/safe_name.hpp"
#include "experiments/results/store/ownership.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {

std::vector<Option> suite_flags() {
    return {{.name = "out", .value = "DIR", .help = "the result folder (default: runs/NAME)"},
            data_dir_flag(),
            {.name = "fresh",
             .value = "METHOD",
             .help = "compute these methods (A,B) again, whatever is stored; with none named, all",
             .may_stand_alone = true},
            {.name = "dry-run", .help = "check the config and the data, print the plan, and write nothing"}};
}

PreparedSuite prepare_suite(const Config& config, const Arguments& arguments, const Shard& shard) {
    PreparedSuite suite{.out = arguments.optional_text("out").value_or("runs/" + safe_name(config.name)),
                        .config_folder = config.folder};
    require_own_folder(suite.out, config.name);
    show_progress("Reading the data");
    suite.plan = make_plan(config, data_dir_from_flags(arguments));
    warn_all(suite.plan.warnings);
    const std::vector<UnitAddress> units = units_of_shard(suite.plan, shard);
    Fresh fresh;
    if (const std::optional<std::string> names = arguments.optional_text("fresh"))
        fresh = names->empty() ? Fresh{.all = true} : Fresh{.methods = arguments.list("fresh")};
    suite.workload = survey_store(suite.plan, units, UnitStore(suite.out), fresh);
    if (suite.workload.damaged > 0) {
        warn(fmt::format("stored units that are damaged will run again: {}", suite.workload.damaged));
    }
    return suite;
}

}  // namespace mdcbench::cli
