#include "core/support/limits.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/support/files.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// Lowers `limit` to that of the control groups of this process, as containers and Slurm set them.
double within_control_groups(double limit) try {
    namespace fs = std::filesystem;
    const auto lower_to = [&](const fs::path& file) {
        if (fs::exists(file)) limit = std::min(limit, plain_number(trim(read_file(file))).value_or(limit));
    };
    lower_to("/sys/fs/cgroup/memory/memory.limit_in_bytes");
    const std::string groups = read_file("/proc/self/cgroup");
    const std::size_t unified = groups.find("0::/");
    if (unified == std::string::npos) return limit;
    fs::path folder = "/sys/fs/cgroup";
    for (const fs::path& part : fs::path(trim(std::string_view(groups).substr(unified + 3)))) {
        folder /= part.relative_path();
        lower_to(folder / "memory.max");
    }
    return limit;
} catch (const std::runtime_error&) {
    return limit;  // this system has no control groups that we may read
}

double find_memory_limit() {
    double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit own{};
        if (getrlimit(resource, &own) == 0) limit = std::min(limit, static_cast<double>(own.rlim_cur));
    }
    return within_control_groups(limit);
}

}  // namespace

double memory_limit() {
    static const double limit = find_memory_limit();
    return limit;
}

void require_memory(double bytes, const std::string& what) {
    if (bytes <= memory_limit()) return;
    throw InputError(
        {.cause = fmt::format("{} needs about {:.1f} GB of memory, but {:.1f} GB is the most here", what,
                              bytes / 1e9, memory_limit() / 1e9),
         .cure = "use fewer rows or columns, or a machine with more memory"});
}

void check_table_size(const std::string& file, std::size_t rows, double bytes) {
    if (rows > max_rows || bytes >= static_cast<double>(max_file_bytes)) {
        throw InputError({.file = file,
                          .cause = fmt::format("the table is beyond the limit of {} rows or {} GB", max_rows,
                                               max_file_bytes >> 30U),
                          .cure = "use a sample of its rows"});
    }
    const double peak = 3 * bytes;  // the file, its cells and their values are all held for a moment
    if (peak > memory_limit()) require_memory(peak, "reading " + file);
}

}  // namespace mdcbench
