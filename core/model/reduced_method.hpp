#pragma once

#include <memory>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// `method`, fitted on the ReducedView of features that have one. On any others it is `method` itself, down
/// to the bytes that its models save. Those must start with a version number.
[[nodiscard]] std::unique_ptr<const Method> make_reduced(std::shared_ptr<const Method> method);

/// If `model` is or wraps one that was fitted on such a view: that one, with `x` replaced by its view. Else
/// `model` itself.
[[nodiscard]] const Model& within_view(const Model& model, Features& x);

}  // namespace mdcbench
