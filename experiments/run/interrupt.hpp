#pragma once

#include <functional>

namespace mdcbench {

/// From now on SIGINT, SIGTERM and SIGHUP end the process at once: outside programs are killed, `farewell`
/// is called on another thread, and the signal takes its usual course. Units are stored atomically, so
/// only those under way are lost. Call it once.
void stop_on_interrupt(std::function<void()> farewell);

}  // namespace mdcbench
