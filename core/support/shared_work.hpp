#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <typeindex>
#include <vector>

#include "core/support/cpu_clock.hpp"
#include "mdcbench/context.hpp"

namespace mdcbench {

/// How shared work bears on one context's CPU time.
struct SharedSeconds {
    double spent = 0;    ///< passed inside shared work, computing or waiting: take it off the unit's own time
    double charged = 0;  ///< what the shared results it used cost, whoever computed them
};

/// One context's account of shared work, so that a method's time does not depend on which method came first.
/// Its members may be called from several threads.
class SharedClock {
public:
    /// Seconds by the identity of the work that took them.
    using Charges = std::map<const void*, double>;

    /// Time is spent while one lives.
    class Request {
    public:
        explicit Request(SharedClock& clock) : clock_(clock) {}
        Request(const Request&) = delete;
        Request& operator=(const Request&) = delete;
        ~Request();

    private:
        SharedClock& clock_;
        CpuStopwatch stopwatch_;
    };

    /// Each piece of work counts once, however often it is charged.
    void charge(const Charges& charges);
    [[nodiscard]] Charges charges() const;
    [[nodiscard]] SharedSeconds seconds() const;

private:
    mutable std::mutex mutex_;
    Charges charges_;
    double spent_ = 0;
};

/// Results that several methods on one fold need: neighbour lists, SVM margins, forests. Each is
/// computed by the first unit that asks, and lives as long as this object.
class SharedWork {
public:
    /// The identity() of each Features and Targets that a result depends on.
    using Inputs = std::vector<std::shared_ptr<const void>>;

    /// Makes `context` draw on `work`. Call it before the context is used.
    static void attach(Context& context, std::shared_ptr<SharedWork> work);
    /// The shared work that `context` draws on, or null.
    [[nodiscard]] static std::shared_ptr<SharedWork> of(const Context& context);
    [[nodiscard]] static SharedClock& clock(const Context& context);
    [[nodiscard]] static SharedSeconds seconds(const Context& context) { return clock(context).seconds(); }

    /// The value of compute(context), which must depend on `key`, `inputs` and the seed alone. Without
    /// attached shared work it is simply computed. Its warnings reach every context that asks.
    template <typename T>
    [[nodiscard]] static std::shared_ptr<const T> share(Context& context, const std::string& key,
                                                        const Inputs& inputs,
                                                        const std::function<T(Context&)>& compute) {
        return std::static_pointer_cast<const T>(
            share_erased(context, {typeid(T), key, inputs, context.seed()},
                         [&](Context& inner) { return std::make_shared<const T>(compute(inner)); }));
    }

    /// Keeps what was worked out ahead for `inputs`, such as a search for all folds. Call it before the work
    /// is used.
    template <typename T>
    void provide(const Inputs& inputs, T value) {
        provided_[{typeid(T), inputs}] = std::make_shared<const T>(std::move(value));
    }
    /// The T that `provide` kept for `inputs`, or null.
    template <typename T>
    [[nodiscard]] const T* provided(const Inputs& inputs) const {
        const auto found = provided_.find({typeid(T), inputs});
        return found == provided_.end() ? nullptr : static_cast<const T*>(found->second.get());
    }

private:
    // A key holds its value's type, and owns its inputs so that an address cannot come to mean other data.
    using Key = std::tuple<std::type_index, std::string, Inputs, std::uint64_t>;
    using Compute = std::function<std::shared_ptr<const void>(Context&)>;
    struct Entry;

    static std::shared_ptr<const void> share_erased(Context& context, Key key, const Compute& compute);
    std::shared_ptr<Entry> entry(Key key);

    std::mutex mutex_;  // guards the entries
    std::map<Key, std::shared_ptr<Entry>> entries_;
    std::map<std::pair<std::type_index, Inputs>, std::shared_ptr<const void>> provided_;
};

}  // namespace mdcbench
