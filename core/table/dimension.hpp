#pragma once

#include <string>
#include <vector>

#include "mdcbench/targets.hpp"

namespace mdcbench {

/// One target column.
struct DimensionRecord {
    std::string name;
    std::vector<std::string> classes;
    ClassId positive = 0;  ///< the class that counts as "on" in multi-label data
    bool operator==(const DimensionRecord&) const = default;
};

}  // namespace mdcbench
