#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/report/bundle/zip.hpp"
#include "experiments/results/suite_results.hpp"

namespace mdcbench {

/// All that a suite needs to run somewhere else, laid out as in a bundle.
struct SuiteSources {
    PackedFiles files;
    std::string config;                ///< the config's path among them
    std::vector<FileChecksum> data;    ///< the user's own data files, by their paths in the bundle
    std::vector<std::string> catalog;  ///< the sets to fetch
};

/// Gathers them from the config's `folder`, and rewrites the paths in `suite` to match. Throws InputError if
/// a file is not there or has changed since the run, or if the command line cannot run a method.
[[nodiscard]] SuiteSources gather_sources(SuiteResults& suite, const std::filesystem::path& folder,
                                          bool with_data);

}  // namespace mdcbench
