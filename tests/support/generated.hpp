#pragma once

#include <cstdint>
#include <vector>

#include "mdcbench/features.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench::testing {

struct Recipe {
    std::size_t rows = 120;
    std::size_t numeric = 5;  ///< columns uniform on [0, 1)
    std::size_t binary = 0;   ///< columns that are 1 with probability `density`, else 0
    double density = 0.1;
    std::vector<std::size_t> class_counts{3, 2};
    double noise = 0.3;
    bool sparse = false;  ///< the kind of storage
    std::uint64_t seed = 1;
};

struct Generated {
    Features x;
    Targets y;
};

/// Each class has a random linear score; a row takes the best one after noise is added.
[[nodiscard]] Generated generate(const Recipe& recipe);

}  // namespace mdcbench::testing
