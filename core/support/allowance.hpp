#pragma once

#include <filesystem>
#include <limits>

namespace mdcbench {

/// What a container or a batch system lets this process use. Each is infinite where there is no limit.
struct Allowance {
    double bytes = std::numeric_limits<double>::infinity();
    double cores = std::numeric_limits<double>::infinity();  ///< a quota of CPU time, so perhaps a fraction
};

/// The tightest limits of this process's control groups, of version 1 or 2, and of the groups above them.
/// `root` holds proc/ and sys/.
[[nodiscard]] Allowance control_group_allowance(const std::filesystem::path& root = "/");

/// The memory of the Slurm job that this process is in. Some clusters enforce it without a control group.
[[nodiscard]] double slurm_job_bytes();

}  // namespace mdcbench
