#pragma once

#include <vector>

#include "core/numeric/gram/smo.hpp"
#include "mdcbench/features.hpp"

// The dual of smo.hpp with the linear kernel, for problems on which steps of two variables crawl: a high
// cost, or columns that are large or nearly collinear. It is an augmented Lagrangian method with semismooth
// Newton steps.
//
// A round adds |c - c0|^2 / (2 sigma) to the dual, where c0 is the last round's solution, and sigma grows
// from round to round. The round's problem is solved for the weights w. With the errors e of those weights,
//     c = c0 + sigma (e - b), clipped to its bounds,
// where the bias b makes the sum 0. The gradient is w - X'c. The Hessian is I + sigma A'A, where A holds the
// centred rows whose c is not clipped, which are few near the solution.

namespace mdcbench {

/// Feasible coefficients that meet the tolerance, or the best so far if the steps run out or the Hessian gets
/// too large. `x` has the kernel's rows.
[[nodiscard]] std::vector<double> proximal_newton(const Features& x, const SvmDual& dual, double tolerance);

}  // namespace mdcbench
