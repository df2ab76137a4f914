#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "mdcbench/export.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// A Method of your own, as a column of a suite's tables.
struct OwnMethod {
    std::string name;
    std::shared_ptr<const Method> method;
    ScoreKind scores = ScoreKind::none;  ///< what its predictions' scores are, for the metrics that need them
    /// Stored results are reused while this text stays the same, so change it with the method's code and
    /// parameters. If it is empty, they are never reused.
    std::string version;
};

struct SuiteOptions {
    /// The config may name these among its "methods". Those that it does not name come first, in this order.
    std::vector<OwnMethod> methods;
    std::filesystem::path data_dir;  ///< of the catalog's files; by default where the command line looks
};

struct SuiteOutcome {
    std::string tables;  ///< what `mdcbench run` prints
    std::vector<std::string> warnings;
    std::vector<std::string> failures;  ///< a line for each (data set, method, fold) that failed
};

/// Does what `mdcbench run CONFIG --out FOLDER` does: runs what the folder lacks, and writes the scores and
/// the report there. Throws InputError on a fault in the config or the data.
[[nodiscard]] MDCBENCH_API SuiteOutcome run_suite(const std::filesystem::path& config,
                                                  const std::filesystem::path& folder,
                                                  const SuiteOptions& options = {});

}  // namespace mdcbench
