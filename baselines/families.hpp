#pragma once

#include <vector>

#include "core/model/registry.hpp"
#include "core/support/parameters/binder.hpp"

// The registry's entries, one source file per family.

namespace mdcbench {

[[nodiscard]] std::vector<MethodEntry> sfam_methods();
[[nodiscard]] std::vector<MethodEntry> baseline_methods();
[[nodiscard]] std::vector<MethodEntry> tree_methods();
[[nodiscard]] std::vector<MethodEntry> multilabel_methods();

}  // namespace mdcbench
