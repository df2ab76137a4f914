#pragma once

namespace mdcbench {

/// CPU seconds since construction. Unlike wall time, they do not depend on what else the machine runs.
class CpuStopwatch {
public:
    enum class Scope {
        /// This thread, the threads that help with its parallel_for calls, and what it is credited with.
        /// Read it on the thread that made it.
        work,
        process,  ///< every thread
    };

    explicit CpuStopwatch(Scope scope = Scope::work);
    [[nodiscard]] double seconds() const;

private:
    Scope scope_;
    double start_;
};

/// Adds time that was spent elsewhere for this thread's work. Negative seconds take back what it did for
/// others.
void credit_cpu_seconds(double seconds);

}  // namespace mdcbench
