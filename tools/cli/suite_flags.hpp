#pragma once

#include <optional>
#include <vector>

#include "experiments/report/run_suite.hpp"
#include "tools/cli/command.hpp"

// What `run` and `slurm` have in common.

namespace mdcbench::cli {

/// --out, --data-dir, --fetch, --mirror, --fresh and --dry-run.
[[nodiscard]] std::vector<Option> suite_flags();

/// prepare_suite with what the flags ask for.
[[nodiscard]] PreparedSuite prepare_from_flags(const Config& config, const Arguments& arguments,
                                               std::optional<Shard> shard = {}, bool predictions = false);

}  // namespace mdcbench::cli
