#include "core/support/limits.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "core/support/allowance.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

double find_memory_limit() {
    double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit own{};
        if (getrlimit(resource, &own) == 0) limit = std::min(limit, static_cast<double>(own.rlim_cur));
    }
    return std::min({limit, control_group_allowance().bytes, slurm_job_bytes()});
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
