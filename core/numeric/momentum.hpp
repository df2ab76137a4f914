#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

// The two ingredients of FISTA (Beck and Teboulle, 2009) besides the gradient.

namespace mdcbench {

/// `value` moved towards 0 by `amount`, and no further.
template <typename T>
[[nodiscard]] T soft_threshold(T value, T amount) {
    return std::copysign(std::max(std::abs(value) - amount, T{0}), value);
}

class Momentum {
public:
    /// The share of the last step that the next one repeats: 0, 0, 0.28 and on towards 1.
    double next() {
        const double share = (before_ - 1) / now_;
        before_ = std::exchange(now_, (1 + std::sqrt(1 + 4 * now_ * now_)) / 2);
        return share;
    }

private:
    double before_ = 1;
    double now_ = 1;
};

}  // namespace mdcbench
