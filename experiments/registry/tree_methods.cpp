#include "experiments/registry/families.hpp"

namespace mdcbench {

std::vector<MethodEntry> tree_methods() {
    return {};
}

}  // namespace mdcbench
