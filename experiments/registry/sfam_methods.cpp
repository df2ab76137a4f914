#include "experiments/registry/families.hpp"

namespace mdcbench {

std::vector<MethodEntry> sfam_methods() {
    return {};
}

}  // namespace mdcbench
