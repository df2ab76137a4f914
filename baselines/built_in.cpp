#include "baselines/families.hpp"

namespace mdcbench {

const std::vector<MethodEntry>& registered_methods() {
    static const std::vector<MethodEntry> entries = [] {
        std::vector<MethodEntry> all;
        for (const auto family : {sfam_methods, baseline_methods, tree_methods, multilabel_methods}) {
            for (MethodEntry& entry : family()) all.push_back(std::move(entry));
        }
        return all;
    }();
    return entries;
}

}  // namespace mdcbench
