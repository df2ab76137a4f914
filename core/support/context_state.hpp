#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "core/support/shared_clock.hpp"
#include "mdcbench/context.hpp"

namespace mdcbench {

struct Context::State {
    std::mutex mutex;  ///< guards the warnings
    std::set<std::string> warnings;
    std::shared_ptr<SharedWork> shared;
    SharedClock clock;
};

}  // namespace mdcbench
