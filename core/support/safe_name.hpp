#pragma once

#include <string>
#include <string_view>

namespace mdcbench {

/// A user's name as one harmless part of a path. A plain name stays as it is; any other keeps its plain
/// characters and gains a checksum, so that different names stay different.
[[nodiscard]] std::string safe_name(std::string_view name);

}  // namespace mdcbench
