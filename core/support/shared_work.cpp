#include "core/support/shared_work.hpp"

#include <algorithm>
#include <set>

#include "core/support/stopwatch.hpp"

namespace mdcbench {

struct Context::State {
    std::mutex mutex;
    std::set<std::string> warnings;
    std::shared_ptr<SharedWork> shared;
    std::map<const void*, double> charges;
    // Requests may overlap in time, so the clock runs while at least one is open.
    int open_requests = 0;
    Stopwatch since_first_request;
    double spent = 0;

    void open_request() {
        const std::scoped_lock lock(mutex);
        if (open_requests++ == 0) since_first_request = {};
    }
    void close_request() {
        const std::scoped_lock lock(mutex);
        if (--open_requests == 0) spent += since_first_request.seconds();
    }
};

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

struct SharedWork::Entry {
    std::mutex mutex;
    std::shared_ptr<const void> value;
    std::vector<std::string> warnings;
    std::map<const void*, double> charges;  // its own cost and that of the shared results it used
};

void SharedWork::attach(Context& context, std::shared_ptr<SharedWork> work) {
    context.state_->shared = std::move(work);
}

std::shared_ptr<SharedWork> SharedWork::of(const Context& context) {
    return context.state_->shared;
}

SharedSeconds SharedWork::seconds(const Context& context) {
    const std::scoped_lock lock(context.state_->mutex);
    SharedSeconds result{.spent = context.state_->spent};
    for (const auto& [work, cost] : context.state_->charges) result.charged += cost;
    return result;
}

void SharedWork::charge(Context& context, const void* work, double seconds) {
    const std::scoped_lock lock(context.state_->mutex);
    context.state_->charges[work] = seconds;
}

void SharedWork::provide(const std::string& key, Inputs inputs, std::shared_ptr<const void> value) {
    const std::scoped_lock lock(mutex_);
    provided_[{key, std::move(inputs)}] = std::move(value);
}

std::shared_ptr<const void> SharedWork::find(const std::string& key, Inputs inputs) const {
    const std::scoped_lock lock(mutex_);
    const auto found = provided_.find({key, std::move(inputs)});
    return found == provided_.end() ? nullptr : found->second;
}

std::shared_ptr<const void> SharedWork::share_erased(Context& context, const std::string& key, Inputs inputs,
                                                     const Compute& compute) {
    const std::shared_ptr<SharedWork> work = of(context);
    if (!work) return compute(context);

    std::shared_ptr<Entry> entry;
    {
        const std::scoped_lock lock(work->mutex_);
        std::shared_ptr<Entry>& slot = work->entries_[{key, std::move(inputs), context.seed()}];
        if (!slot) slot = std::make_shared<Entry>();
        entry = slot;
    }

    context.state_->open_request();
    const auto close = [](Context::State* state) { state->close_request(); };
    const std::unique_ptr<Context::State, decltype(close)> request(context.state_.get(), close);

    const std::scoped_lock lock(entry->mutex);
    if (!entry->value) {
        Context inner(context.seed());
        attach(inner, work);
        const Stopwatch clock;
        entry->value = compute(inner);
        entry->warnings = inner.warnings();
        entry->charges = inner.state_->charges;
        entry->charges[entry.get()] = std::max(0.0, clock.seconds() - inner.state_->spent);
    }
    for (const std::string& warning : entry->warnings) context.warn(warning);
    for (const auto& [used, cost] : entry->charges) charge(context, used, cost);
    return entry->value;
}

}  // namespace mdcbench
