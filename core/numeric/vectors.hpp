#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace mdcbench {

/// a.b over the length of a, summed in a fixed order that the compiler can vectorise.
[[nodiscard]] inline double dot(std::span<const double> a, std::span<const double> b) {
    std::array<double, 8> sums{};
    std::size_t i = 0;
    for (; i + sums.size() <= a.size(); i += sums.size()) {
        for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += a[i + k] * b[i + k];
    }
    double total = ((sums[0] + sums[2]) + (sums[4] + sums[6])) + ((sums[1] + sums[3]) + (sums[5] + sums[7]));
    for (; i < a.size(); ++i) total += a[i] * b[i];
    return total;
}

/// to += factor * from, over the length of `to`.
inline void add_scaled(std::span<double> to, double factor, std::span<const double> from) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

/// Whether a stored weight is a number that a few products cannot take to infinity.
template <typename T>
[[nodiscard]] bool is_moderate(T value) {
    return value > static_cast<T>(-1e30) && value < static_cast<T>(1e30);
}

}  // namespace mdcbench
