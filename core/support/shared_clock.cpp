#include "core/support/shared_clock.hpp"

namespace mdcbench {

SharedClock::Request::~Request() {
    const std::scoped_lock lock(clock_.mutex_);
    clock_.spent_ += stopwatch_.seconds();
}

void SharedClock::charge(const Charges& charges) {
    const std::scoped_lock lock(mutex_);
    charges_.insert(charges.begin(), charges.end());
}

SharedClock::Charges SharedClock::charges() const {
    const std::scoped_lock lock(mutex_);
    return charges_;
}

SharedSeconds SharedClock::seconds() const {
    const std::scoped_lock lock(mutex_);
    SharedSeconds result{.spent = spent_};
    for (const auto& [work, cost] : charges_) result.charged += cost;
    return result;
}

}  // namespace mdcbench
