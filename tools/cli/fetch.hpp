#pragma once

#include <string>
#include <vector>

#include "tools/cli/command.hpp"

namespace mdcbench::cli {

[[nodiscard]] Option mirror_flag();

/// Downloads the files of these catalog sets that the data folder lacks, as --data-dir and --mirror say.
/// Throws std::runtime_error at the end if any could not be fetched.
void fetch_sets(const std::vector<std::string>& names, const Arguments& arguments);

}  // namespace mdcbench::cli
