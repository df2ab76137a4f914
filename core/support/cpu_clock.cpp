#include "core/support/cpu_clock.hpp"

#include <ctime>

namespace mdcbench {
namespace {

thread_local double credited_seconds = 0;

double cpu_seconds(CpuStopwatch::Scope scope) {
    const bool of_work = scope == CpuStopwatch::Scope::work;
    timespec time{};
    ::clock_gettime(of_work ? CLOCK_THREAD_CPUTIME_ID : CLOCK_PROCESS_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec) +
           (of_work ? credited_seconds : 0);
}

}  // namespace

CpuStopwatch::CpuStopwatch(Scope scope) : scope_(scope), start_(cpu_seconds(scope)) {}

double CpuStopwatch::seconds() const {
    return cpu_seconds(scope_) - start_;
}

void credit_cpu_seconds(double seconds) {
    credited_seconds += seconds;
}

}  // namespace mdcbench
