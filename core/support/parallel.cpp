#include "core/support/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <utility>

#include "core/support/allowance.hpp"
#include "core/support/cpu_clock.hpp"
#include "mdcbench/work.hpp"

namespace mdcbench {
namespace {

/// Carries an exception out of an OpenMP region, which none may leave by itself.
class FirstFailure {
public:
    template <typename Body>
    void guard(std::size_t index, const Body& body) noexcept {
        try {
            body();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            if (!error_ || index < index_) {
                error_ = std::current_exception();
                index_ = index;
            }
        }
    }
    void rethrow() const {
        if (error_) std::rethrow_exception(error_);
    }

private:
    std::mutex mutex_;
    std::exception_ptr error_;
    std::size_t index_ = 0;
};

/// Whether the user has set the size of this thread's teams.
thread_local bool count_is_chosen = std::getenv("OMP_NUM_THREADS") != nullptr;

/// That of the run_limited for which this thread works, if any.
thread_local const std::stop_token* current_stop = nullptr;

struct Stopped {};

}  // namespace

void stop_point() {
    if (current_stop != nullptr && current_stop->stop_requested()) throw Stopped();
}

bool run_limited(const std::function<void()>& work, std::size_t threads, const std::stop_token& stop) try {
    FirstFailure failure;
    const std::stop_token* outer = std::exchange(current_stop, &stop);
    failure.guard(0, [&] { with_thread_count(threads, work); });
    current_stop = outer;
    failure.rethrow();
    return true;
} catch (const Stopped&) {
    return false;
}

void with_thread_count(std::size_t threads, const std::function<void()>& body) {
    if (threads == 0) return body();
    const int before = omp_get_max_threads();
    const bool was_chosen = count_is_chosen;
    FirstFailure failure;
    set_thread_count(threads);
    failure.guard(0, body);
    omp_set_num_threads(before);
    count_is_chosen = was_chosen;
    failure.rethrow();
}

void set_thread_count(std::size_t threads) {
    count_is_chosen = threads != 0;
    omp_set_num_threads(threads == 0 ? omp_get_num_procs() : static_cast<int>(threads));
}

std::size_t thread_count() {
    if (omp_get_level() > 0) return static_cast<std::size_t>(omp_get_num_threads());
    // OpenMP counts the cores that we may run on, and does not know that a container may ration their time.
    static const double quota = std::ceil(control_group_allowance().cores);
    const double wanted = omp_get_max_threads();
    return static_cast<std::size_t>(count_is_chosen ? wanted : std::min(wanted, quota));
}

void with_team(const std::function<void()>& body) {
    if (omp_get_level() > 0 || thread_count() == 1) return body();
    on_every_thread([&] {
        if (omp_get_thread_num() == 0) body();
    });
}

void on_every_thread(const std::function<void()>& worker) {
    FirstFailure failure;
    const std::stop_token* const stop = current_stop;
#pragma omp parallel num_threads(static_cast<int>(thread_count()))
    {
        const std::stop_token* outer = std::exchange(current_stop, stop);
        failure.guard(0, worker);
#pragma omp barrier
        current_stop = outer;
    }
    failure.rethrow();
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    const auto step = [&](std::size_t i) {
        stop_point();
        body(i);
    };
    const std::size_t threads = std::min(count, thread_count());
    if (threads <= 1) {
        for (std::size_t i = 0; i < count; ++i) step(i);
        return;
    }
    const CpuStopwatch own;
    std::atomic<double> worked = 0;
    FirstFailure failure;
    with_team([&] {
        std::atomic<std::size_t> next = 0;
        const auto drain = [&] {
            if (next >= count) return;
            const CpuStopwatch clock;
            for (std::size_t i = next++; i < count; i = next++) failure.guard(i, [&] { step(i); });
            worked += clock.seconds();
        };
#pragma omp taskgroup
        {
            for (std::size_t helper = 1; helper < threads; ++helper) {
#pragma omp task shared(drain)
                drain();
            }
            drain();
        }
    });
    // The caller's clock gets the work of all threads, in place of its own share and its waiting.
    credit_cpu_seconds(worked - own.seconds());
    failure.rethrow();
}

void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& body) {
    parallel_for((count + chunk - 1) / chunk,
                 [&](std::size_t i) { body(i * chunk, std::min(count, (i + 1) * chunk)); });
}

}  // namespace mdcbench
