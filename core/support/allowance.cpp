#include "core/support/allowance.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

#include "core/support/numbers.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Anything but a number above 0 stands for no limit: "max", -1, or nothing at all.
double limit_in(std::string_view word) {
    const double value = plain_number(word).value_or(0);
    if (value > 0) return value;
    return unlimited;
}

double limit_in_file(const fs::path& path, int place = 1) {
    std::ifstream file(path);
    std::string word;
    while (place-- > 0) file >> word;
    return limit_in(word);
}

double quota_in_cores(double quota, double period) {
    if (period == unlimited) return unlimited;
    return quota / period;
}

/// A folder has the files of one version, and of some controllers only.
void lower_to_group(Allowance& allowance, const fs::path& group) {
    allowance.bytes = std::min({allowance.bytes, limit_in_file(group / "memory.max"),
                                limit_in_file(group / "memory.limit_in_bytes")});
    allowance.cores =
        std::min({allowance.cores,
                  quota_in_cores(limit_in_file(group / "cpu.max"), limit_in_file(group / "cpu.max", 2)),
                  quota_in_cores(limit_in_file(group / "cpu.cfs_quota_us"),
                                 limit_in_file(group / "cpu.cfs_period_us"))});
}

double limit_in_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? limit_in(value) : unlimited;
}

}  // namespace

Allowance control_group_allowance(const fs::path& root) {
    Allowance allowance;
    // A line is NUMBER:CONTROLLERS:PATH. Version 1 is mounted by its controllers' names, and version 2 has
    // none.
    std::ifstream groups(root / "proc/self/cgroup");
    std::string controllers;
    for (std::string line; std::getline(groups, line, ':') && std::getline(groups, controllers, ':') &&
                           std::getline(groups, line);) {
        // A container may see its own group at the top, with none of the folders that the path names.
        fs::path group = root / "sys/fs/cgroup" / controllers;
        for (const fs::path& part : fs::path(line)) {
            group /= part.relative_path();
            lower_to_group(allowance, group);
        }
    }
    return allowance;
}

double slurm_job_bytes() {
    constexpr double mebibyte = 1 << 20;
    return mebibyte *
           std::min(limit_in_variable("SLURM_MEM_PER_NODE"),
                    limit_in_variable("SLURM_MEM_PER_CPU") * limit_in_variable("SLURM_CPUS_ON_NODE"));
}

}  // namespace mdcbench
