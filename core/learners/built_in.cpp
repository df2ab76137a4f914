#include "core/learners/learner.hpp"
#include "core/support/listed.hpp"
#include "core/support/parameters/binder.hpp"

namespace mdcbench {

const std::vector<LearnerEntry>& registered_learners() {
    static const std::vector<LearnerEntry> entries{
        MDCBENCH_LISTED(LearnerEntry, logistic_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, svm_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, forest_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, boost_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, lasso_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, extra_trees_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, kernel_ridge_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, mlp_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, linear_svm_learner_entry),
        MDCBENCH_LISTED(LearnerEntry, naive_bayes_learner_entry),
    };
    return entries;
}

const std::vector<LearnerEntry>& learner_kinds() {
    static const std::vector<LearnerEntry> kinds = [] {
        std::vector<LearnerEntry> all = registered_learners();
        all.push_back(MDCBENCH_LISTED(LearnerEntry, python_learner_entry));
        return all;
    }();
    return kinds;
}

SharedLearner LearnerEntry::build(ParameterBinder& bind) const {
    bind.uses(name, version, deterministic);
    return declare(bind);
}

SharedLearner bind_learner(ParameterBinder& bind) {
    return bind.part("learner", learner_kinds(), {.help = "the base learner", .default_kind = "logistic"});
}

}  // namespace mdcbench
