#pragma once

#include <memory>

#include "mdcbench/method.hpp"

namespace mdcbench {

struct LeadOptions {
    std::size_t k = 10;
    double lambda = 0.1;
    double alpha = 0.001;
    double gamma = 0.1;
};

/// Label-specific features for MDC (Zhang and others, 2026). F is the class indicators, smoothed, and L the
/// Laplacian of the cosines between its columns. Theta solves
///     (G + gamma I) Theta + 2 alpha Theta L = F,
/// and each dimension takes its best class by sum_i g(x, x_i) Theta_i.
[[nodiscard]] std::unique_ptr<const Method> make_lead(const LeadOptions& options = {});

}  // namespace mdcbench
