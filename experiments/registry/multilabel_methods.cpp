#include "experiments/registry/families.hpp"

namespace mdcbench {

std::vector<MethodEntry> multilabel_methods() {
    return {};
}

}  // namespace mdcbench
