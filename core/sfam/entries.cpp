#include "core/sfam/entries.hpp"

#include "core/model/registry.hpp"
#include "core/sfam/learner_augmenter.hpp"

// SFAM by name, and its parameters.

namespace mdcbench {
namespace {

SfamOptions bind_selection(ParameterBinder& bind) {
    SfamOptions options;
    bind.number("lambda", options.lambda, Range::positive(),
                "weight of the penalties: ridge on the features, lasso on the augmented ones");
    bind.tune_over({"1", "0.1", "10"});
    bind.choice(
        "solver", options.solver, {"newton", "alternating", "authors"},
        "newton reaches the optimum; alternating is the paper's Algorithm 1; authors stops that where "
        "their program does");
    bind.number("tolerance", options.tolerance, Range::positive(), "KKT residual that counts as the optimum");
    bind.integer("max_iterations", options.max_iterations, Range::at_least(1),
                 "most passes of newton over the data");
    bind.integer("outer_iterations", options.outer_iterations, Range::at_least(1), "rounds of alternating");
    bind.integer("inner_iterations", options.inner_iterations, Range::at_least(1),
                 "steps of alternating on each part in a round");
    return options;
}

std::unique_ptr<const Method> build_sfam(ParameterBinder& bind) {
    Augmenters augmenters = bind_augmenters(bind, {"knn_count", "knn_weighted", "svm_margin"});
    return make_sfam(std::move(augmenters), bind_selection(bind));
}

}  // namespace

void bind_search(ParameterBinder& bind, bool& approximate) {
    bind.boolean("approximate", approximate,
                 "find the neighbours in a graph: faster on millions of rows, but misses a few");
}

Augmenters bind_augmenters(ParameterBinder& bind, std::vector<std::string> usual) {
    NeighbourOptions neighbours;
    bind.integer("k", neighbours.k, Range::at_least(1), "neighbours that the knn augmenters count");
    bind_search(bind, neighbours.approximate);
    SvmOptions svm;
    bind.number("gamma", svm.gamma, Range::between(1e-9, 1e9), "weight of the loss in svm_margin");
    const auto build_margins = [&](ParameterBinder& own) {
        own.uses("svm_margin", 1, false);
        return svm_margin(svm);
    };
    std::vector<PartKind<std::shared_ptr<const Augmenter>>> kinds{
        {"knn_count", [&](ParameterBinder&) { return knn_count(neighbours); }},
        {"knn_weighted", [&](ParameterBinder&) { return knn_weighted(neighbours); }},
        {"svm_margin", build_margins}};
    for (const LearnerEntry& learner : learner_kinds()) {
        kinds.push_back({learner.name, [&](ParameterBinder& own) {
                             return learner_augmenter(learner.name, learner.build(own));
                         }});
    }
    return bind.parts("augmenters", kinds, std::move(usual),
                      "the blocks of augmented features; augmenters.2.KEY is a parameter of the second, if "
                      "that is a learner");
}

MethodEntry sfam_entry() {
    return {.name = "SFAM",
            .help =
                "Logistic regression that selects among features from neighbours and SVM margins (Jia and "
                "Zhang).",
            .version = 3,
            .scores = ScoreKind::decision,
            .build = build_sfam,
            .deterministic = true};
}

}  // namespace mdcbench
