#pragma once

#include <cstddef>
#include <functional>

// All parallel work runs on one OpenMP team. Inner loops become tasks of that team, which threads
// with nothing else to do pick up. No result may depend on which thread runs what.

namespace mdcbench {

/// Sets the size of the teams that this thread starts; 0 means one thread per available core.
void set_thread_count(std::size_t threads);
[[nodiscard]] std::size_t thread_count();

/// Runs `body` with teams of this size (0: unchanged), and then goes back to the size before.
void with_thread_count(std::size_t threads, const std::function<void()>& body);

/// Throws if run_limited (mdcbench/work.hpp) was asked to stop. parallel_for calls it, so only a long loop
/// without one needs to.
void stop_point();

/// Runs `body` once, with a team standing by for its parallel_for calls.
void with_team(const std::function<void()>& body);

/// Runs `worker` once on every thread of a new team. A thread whose worker has returned helps with
/// the parallel_for calls of the others. The first exception is rethrown at the end.
void on_every_thread(const std::function<void()>& worker);

/// Calls body(0) to body(count - 1), starting them in that order. Calls may nest. Each should be
/// worth some tens of microseconds. If several throw, the lowest index's exception is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls body(first, last) on consecutive ranges of `chunk` items, whatever the thread count.
void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace mdcbench
