#include "core/support/shared_clock.hpp"

namespace mdcbench {

SharedClock::Request::Request(SharedClock& clock) : clock_(clock) {
    const std::scoped_lock lock(clock_.mutex_);
    if (clock_.open_requests_++ == 0) clock_.since_first_request_ = {};
}

SharedClock::Request::~Request() {
    const std::scoped_lock lock(clock_.mutex_);
    if (--clock_.open_requests_ == 0) clock_.spent_ += clock_.since_first_request_.seconds();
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
