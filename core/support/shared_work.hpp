#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "mdcbench/context.hpp"

namespace mdcbench {

/// How shared work bears on one context's clock.
struct SharedSeconds {
    double spent = 0;    ///< passed inside shared work, computing or waiting: take it off the unit's own time
    double charged = 0;  ///< what the shared results it used cost, whoever computed them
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
    [[nodiscard]] static SharedSeconds seconds(const Context& context);
    /// Charges `context` once for work done ahead of the fold, under a name for that work.
    static void charge(Context& context, const void* work, double seconds);

    /// The value of compute(context), which must depend on `key`, `inputs` and the seed alone. Without
    /// attached shared work it is simply computed. Its warnings reach every context that asks.
    template <typename T>
    [[nodiscard]] static std::shared_ptr<const T> share(Context& context, const std::string& key,
                                                        const Inputs& inputs,
                                                        const std::function<T(Context&)>& compute) {
        return std::static_pointer_cast<const T>(share_erased(
            context, key, inputs, [&](Context& inner) { return std::make_shared<const T>(compute(inner)); }));
    }

    /// Stores a value that `find` gives back, such as a search done ahead for all folds.
    void provide(const std::string& key, Inputs inputs, std::shared_ptr<const void> value);
    /// The value that `provide` stored, or null.
    [[nodiscard]] std::shared_ptr<const void> find(const std::string& key, Inputs inputs) const;

private:
    using Compute = std::function<std::shared_ptr<const void>(Context&)>;
    struct Entry;

    static std::shared_ptr<const void> share_erased(Context& context, const std::string& key, Inputs inputs,
                                                    const Compute& compute);

    mutable std::mutex mutex_;
    // The keys own their inputs, so an address cannot come to mean other data.
    std::map<std::tuple<std::string, Inputs, std::uint64_t>, std::shared_ptr<Entry>> entries_;
    std::map<std::pair<std::string, Inputs>, std::shared_ptr<const void>> provided_;
};

}  // namespace mdcbench
