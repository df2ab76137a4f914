#pragma once

#include <memory>

#include "core/learners/learner.hpp"

namespace mdcbench {

/// Binary relevance: one base learner per dimension.
[[nodiscard]] std::unique_ptr<const Method> make_br(const SharedLearner& learner = default_learner());

}  // namespace mdcbench
