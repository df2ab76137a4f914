#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

#include "mdcbench/export.hpp"

namespace mdcbench {

/// Calls `work`. The library's calls within it use `threads` threads (0: as many as otherwise), and give up
/// soon after another thread requests `stop`. Returns whether `work` came to its end.
///
/// Giving up is an exception that is no std::exception, so `work` must let unknown ones pass.
[[nodiscard]] MDCBENCH_API bool run_limited(const std::function<void()>& work, std::size_t threads,
                                            const std::stop_token& stop = {});

}  // namespace mdcbench
