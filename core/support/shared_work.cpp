#include "core/support/shared_work.hpp"

#include <algorithm>

#include "core/support/context_state.hpp"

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

struct SharedWork::Entry {
    std::mutex mutex;
    std::shared_ptr<const void> value;
    Warnings warnings;
    SharedClock::Charges charges;  // its own cost and that of the shared results it used
};

void SharedWork::attach(Context& context, std::shared_ptr<SharedWork> work) {
    context.state_->shared = std::move(work);
}

std::shared_ptr<SharedWork> SharedWork::of(const Context& context) {
    return context.state_->shared;
}

SharedClock& SharedWork::clock(const Context& context) {
    return context.state_->clock;
}

std::shared_ptr<SharedWork::Entry> SharedWork::entry(Key key) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Entry>& slot = entries_[std::move(key)];
    if (!slot) slot = std::make_shared<Entry>();
    return slot;
}

std::shared_ptr<const void> SharedWork::share_erased(Context& context, Key key, const Compute& compute) {
    const std::shared_ptr<SharedWork> work = of(context);
    if (!work) return compute(context);

    const std::shared_ptr<Entry> entry = work->entry(std::move(key));
    const SharedClock::Request request(clock(context));
    const std::scoped_lock lock(entry->mutex);
    if (!entry->value) {
        Context inner(context.seed());
        attach(inner, work);
        const CpuStopwatch stopwatch;
        entry->value = compute(inner);
        entry->warnings = warnings_of(inner);
        entry->charges = clock(inner).charges();
        entry->charges[entry.get()] = std::max(0.0, stopwatch.seconds() - seconds(inner).spent);
    }
    for (const Warning& warning : entry->warnings) warn(context, warning);
    clock(context).charge(entry->charges);
    return entry->value;
}

}  // namespace mdcbench
