#pragma once

// Upper tails P(X > x) for finite x >= 0. Boost.Math is slow to compile, so one file wraps it.
namespace mdcbench {

[[nodiscard]] double chi_squared_tail(double x, double degrees);
[[nodiscard]] double fisher_f_tail(double x, double numerator_degrees, double denominator_degrees);

}  // namespace mdcbench
