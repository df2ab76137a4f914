#pragma once

#include <algorithm>
#include <vector>

#include "core/learners/logistic_learner.hpp"

namespace mdcbench::testing {

inline const LinearClassifier& as_linear(const std::shared_ptr<const Classifier>& classifier) {
    return dynamic_cast<const LinearClassifier&>(*classifier);
}

/// The logistic learner on a single task.
inline LinearClassifier learn(const Features& x, const std::vector<ClassId>& labels,
                              const LogisticLearnerOptions& options, Context& context) {
    const Targets y(Matrix<ClassId>::from_values(labels.size(), 1, labels),
                    {std::size_t{*std::max_element(labels.begin(), labels.end())} + 1});
    return as_linear(make_logistic_learner(options)->fit(TaskBatch::of_each_target(x, y), context).front());
}

}  // namespace mdcbench::testing
