#pragma once

#include <memory>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// Predicts each dimension's most frequent training class, whatever the features.
[[nodiscard]] std::unique_ptr<const Method> make_majority();

}  // namespace mdcbench
