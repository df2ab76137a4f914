#pragma once

#include <map>
#include <mutex>

#include "core/support/cpu_clock.hpp"

namespace mdcbench {

/// How shared work bears on one context's CPU time.
struct SharedSeconds {
    double spent = 0;    ///< passed inside shared work, computing or waiting: take it off the unit's own time
    double charged = 0;  ///< what the shared results it used cost, whoever computed them
};

/// One context's account of shared work, so that a method's time does not depend on which method came first.
/// Its members may be called from several threads.
class SharedClock {
public:
    /// Seconds by the identity of the work that took them.
    using Charges = std::map<const void*, double>;

    /// Time is spent while one lives.
    class Request {
    public:
        explicit Request(SharedClock& clock) : clock_(clock) {}
        Request(const Request&) = delete;
        Request& operator=(const Request&) = delete;
        ~Request();

    private:
        SharedClock& clock_;
        CpuStopwatch stopwatch_;
    };

    /// Each piece of work counts once, however often it is charged.
    void charge(const Charges& charges);
    [[nodiscard]] Charges charges() const;
    [[nodiscard]] SharedSeconds seconds() const;

private:
    mutable std::mutex mutex_;
    Charges charges_;
    double spent_ = 0;
};

}  // namespace mdcbench
