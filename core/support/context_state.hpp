#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "core/support/shared_work.hpp"
#include "core/support/warning.hpp"
#include "mdcbench/context.hpp"

namespace mdcbench {

struct Context::State {
    std::mutex mutex;  ///< guards the warnings and the calls of the watcher
    std::set<Warning> warnings;
    std::shared_ptr<SharedWork> shared;
    SharedClock clock;
    std::function<void(double)> watcher;  ///< see FitProgress
};

}  // namespace mdcbench
