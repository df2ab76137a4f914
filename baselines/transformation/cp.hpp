#pragma once

#include <memory>

#include "core/learners/learner.hpp"

namespace mdcbench {

/// Class powerset: one base learner over the class combinations of the training rows.
[[nodiscard]] std::unique_ptr<const Method> make_cp(const SharedLearner& learner = default_learner());

}  // namespace mdcbench
