#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "experiments/document/document.hpp"
#include "experiments/run/runner.hpp"
#include "mdcbench/suite.hpp"

// The one way through a suite, for the command line and the library: prepare it, then run it. Both steps
// publish their warnings. A run ends in a report, which is why this is in the last layer.

namespace mdcbench {

struct SuiteRequest {
    std::filesystem::path out;       ///< the result folder
    std::filesystem::path data_dir;  ///< of the catalog's files
    Fresh fresh;
    std::optional<Shard> shard;
    /// Whether to write files of predictions. A folder that has them gets new ones in any case, so that they
    /// agree with the scores.
    bool predictions = false;
};

struct PreparedSuite {
    SuiteRequest request;
    std::filesystem::path config_folder;
    std::filesystem::path origin;  ///< see Config
    Plan plan;
    std::vector<UnitAddress> units;  ///< those of the shard, or else all
    Workload workload;               ///< of those units
};

/// Checks the result folder, loads the data and looks at what is stored. Writes nothing. Throws InputError.
[[nodiscard]] PreparedSuite prepare_suite(const Config& config, const SuiteRequest& request);

struct FinishedSuite {
    SuiteResults results;
    std::string tables;  ///< the report for a terminal; empty after a shard
    doc::Document report;
};

/// Runs the units that are not stored and then, unless it is a shard, writes the scores and the report.
[[nodiscard]] FinishedSuite run_prepared(const PreparedSuite& suite, const RunListener& listener);

/// Both steps, as run_suite takes them once it has read the config. `report` takes the report.
[[nodiscard]] SuiteOutcome run_config(const Config& config, const std::filesystem::path& folder,
                                      const SuiteOptions& options, doc::Document* report = nullptr);

}  // namespace mdcbench
