#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <future>
#include <mutex>

namespace mdcbench::python {

/// One call from Python into the library. The work gets a thread of its own. Meanwhile the caller's thread,
/// on which alone Python handles Ctrl-C, watches for signals and runs what the work needs of Python. No team
/// of OpenMP outlives the call, so the caller may fork afterwards.
class Call {
public:
    /// Needs the GIL, and releases it while it waits. Throws what the work throws, or what Python raises.
    void run(std::size_t threads, const std::function<void()>& work);
    /// For the work: runs `job` with the GIL. If Python raises an exception in it, the whole call ends.
    void in_python(const std::function<void()>& job);

private:
    std::mutex one_job_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::packaged_task<bool(bool)> job_;
    bool done_ = false;
};

}  // namespace mdcbench::python
