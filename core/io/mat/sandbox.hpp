#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace mdcbench {

/// The result of `work`, run in a silent child process that may take `bytes` more memory than this one
/// has, and processor time in proportion. Nothing if it throws, crashes or goes beyond either limit.
/// This contains accidents; it is no defence against code that an input manages to run.
[[nodiscard]] std::optional<std::string> run_sandboxed(const std::function<std::string()>& work,
                                                       double bytes);

/// Whether all of `bytes` went to the file descriptor.
[[nodiscard]] bool write_fully(int descriptor, std::string_view bytes);

}  // namespace mdcbench
