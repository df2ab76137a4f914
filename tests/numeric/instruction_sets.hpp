#pragma once

#include <gtest/gtest.h>

#include "core/numeric/kernels/kernels.hpp"

namespace mdcbench::testing {

/// Runs `check` on every instruction set that this CPU has, the plain scalar one included.
template <typename Check>
void on_every_instruction_set(const Check& check) {
    const std::vector<std::string> names = instruction_sets();
    for (const std::string& name : names) {
        SCOPED_TRACE(name);
        use_instruction_set(name);
        EXPECT_EQ(kernels().instruction_set, name);
        check();
    }
    use_instruction_set(names.front());
}

}  // namespace mdcbench::testing
