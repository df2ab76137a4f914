#include "baselines/families.hpp"
#include "core/sfam/augmenter_choice.hpp"

namespace mdcbench {
namespace {

SfamOptions bind_selection(ParameterBinder& bind) {
    SfamOptions options;
    bind.number("lambda", options.lambda, Range::positive(),
                "weight of the penalties: ridge on the features, lasso on the augmented ones");
    bind.choice("solver", options.solver, {"newton", "alternating"},
                "newton reaches the optimum; alternating is the paper's Algorithm 1");
    bind.number("tolerance", options.tolerance, Range::positive(), "KKT residual that counts as the optimum");
    bind.integer("max_iterations", options.max_iterations, Range::at_least(1),
                 "most passes of newton over the data");
    bind.integer("outer_iterations", options.outer_iterations, Range::at_least(1), "rounds of alternating");
    bind.integer("inner_iterations", options.inner_iterations, Range::at_least(1),
                 "steps of alternating on each part in a round");
    return options;
}

std::unique_ptr<const Method> build_sfam(ParameterBinder& bind) {
    AugmenterChoice choice{.names = {"knn_count", "knn_weighted", "svm_margin"}};
    bind_augmenters(bind, choice);
    return make_sfam(choice.make(), bind_selection(bind));
}

template <auto MakeAugmenter>
std::unique_ptr<const Method> build_with_neighbours(ParameterBinder& bind) {
    NeighbourOptions options;
    bind_neighbours(bind, options);
    return make_sfam({MakeAugmenter(options)}, bind_selection(bind));
}

std::unique_ptr<const Method> build_with_margins(ParameterBinder& bind) {
    SvmOptions options;
    bind_svm(bind, options);
    return make_sfam({svm_margin(options)}, bind_selection(bind));
}

}  // namespace

std::vector<MethodEntry> sfam_methods() {
    const auto entry = [](const char* name, const char* help, auto build) {
        return MethodEntry{.name = name, .help = help, .scores = ScoreKind::decision, .build = build};
    };
    return {
        entry("SFAM",
              "Logistic regression that selects among features from neighbours and SVM margins (Jia and "
              "Zhang).",
              build_sfam),
        entry("DeV1", "SFAM with knn_count alone.", build_with_neighbours<knn_count>),
        entry("DeV2", "SFAM with knn_weighted alone.", build_with_neighbours<knn_weighted>),
        entry("DeV3", "SFAM with svm_margin alone.", build_with_margins),
    };
}

}  // namespace mdcbench
