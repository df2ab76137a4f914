#include "core/support/fit_progress.hpp"

#include "core/support/context_state.hpp"

namespace mdcbench {

void FitProgress::watch(Context& context, std::function<void(double)> watcher) {
    context.state_->watcher = std::move(watcher);
}

void FitProgress::step() {
    Context::State& state = *context_.state_;
    const std::scoped_lock lock(state.mutex);
    ++done_;
    if (state.watcher) state.watcher(static_cast<double>(done_) / static_cast<double>(steps_));
}

}  // namespace mdcbench
