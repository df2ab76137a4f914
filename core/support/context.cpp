#include "mdcbench/context.hpp"

#include <utility>

#include "core/support/context_state.hpp"

namespace mdcbench {

Context::Context(std::uint64_t seed) : seed_(seed), state_(std::make_unique<State>()) {}

Context::~Context() = default;

void Context::warn(std::string message) {
    const std::scoped_lock lock(state_->mutex);
    state_->warnings.insert(std::move(message));
}

std::vector<std::string> Context::warnings() const {
    const std::scoped_lock lock(state_->mutex);
    return {state_->warnings.begin(), state_->warnings.end()};
}

}  // namespace mdcbench
