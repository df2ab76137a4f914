#pragma once

#include <filesystem>
#include <vector>

#include "experiments/run/runner.hpp"
#include "tools/cli/command.hpp"

// What `run` and `slurm` have in common.

namespace mdcbench::cli {

/// --out, --data-dir, --fresh and --dry-run.
[[nodiscard]] std::vector<Option> suite_flags();

struct PreparedSuite {
    std::filesystem::path out;
    std::filesystem::path config_folder;
    Plan plan;
    Workload workload;  ///< of the shard
};

/// Checks the result folder, loads the data, shows the warnings and looks at what is stored. Writes nothing.
[[nodiscard]] PreparedSuite prepare_suite(const Config& config, const Arguments& arguments,
                                          const Shard& shard = {});

}  // namespace mdcbench::cli
