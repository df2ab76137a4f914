#include "mdcbench/context.hpp"

#include <utility>

#include "core/support/context_state.hpp"
#include "core/support/fit_progress.hpp"

namespace mdcbench {

Context::Context(std::uint64_t seed) : seed_(seed), state_(std::make_unique<State>()) {}

Context::~Context() = default;

void Context::warn(std::string message) {
    mdcbench::warn(*this, {.kind = "method", .text = std::move(message)});
}

std::vector<std::string> Context::warnings() const {
    std::set<std::string> sentences;
    for (const Warning& warning : warnings_of(*this)) sentences.insert(worded(warning));
    return {sentences.begin(), sentences.end()};
}

void warn(Context& context, Warning warning) {
    const std::scoped_lock lock(context.state_->mutex);
    context.state_->warnings.insert(std::move(warning));
}

Warnings warnings_of(const Context& context) {
    const std::scoped_lock lock(context.state_->mutex);
    return {context.state_->warnings.begin(), context.state_->warnings.end()};
}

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
