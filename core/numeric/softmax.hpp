#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace mdcbench {

/// Replaces each value by its exponential's share of their sum. One value at least must be finite.
template <typename T>
void softmax(std::span<T> values) {
    const T highest = *std::ranges::max_element(values);
    T total = 0;
    for (T& value : values) total += value = std::exp(value - highest);
    for (T& value : values) value /= total;
}

[[nodiscard]] inline double log_sigmoid(double s) {
    return std::min(s, 0.0) - std::log1p(std::exp(-std::abs(s)));
}

/// Replaces each value by its sigmoid's share of their sum, by way of logarithms, which cannot all underflow.
inline void shared_sigmoids(std::span<double> values) {
    for (double& s : values) s = log_sigmoid(s);
    softmax(values);
}

/// The log loss of a true class's probability, bounded so that a few rows cannot decide a comparison.
[[nodiscard]] inline double bounded_log_loss(double probability) {
    constexpr double floor = 1e-3;
    return -std::log(floor + (1 - floor) * probability);
}

}  // namespace mdcbench
