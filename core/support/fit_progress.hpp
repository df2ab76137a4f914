#pragma once

#include <cstddef>
#include <functional>

#include "mdcbench/context.hpp"

namespace mdcbench {

/// Counts the steps of a long fit, for whoever watches its context.
class FitProgress {
public:
    /// `watcher` gets the share that is done, from one thread at a time. Call it before the context is used.
    static void watch(Context& context, std::function<void(double)> watcher);

    FitProgress(Context& context, std::size_t steps) : context_(context), steps_(steps) {}
    /// May be called from several threads.
    void step();

private:
    Context& context_;
    std::size_t steps_;
    std::size_t done_ = 0;
};

}  // namespace mdcbench
