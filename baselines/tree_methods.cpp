#include "baselines/families.hpp"
#include "baselines/trees/br_trees.hpp"
#include "core/sfam/augmenter_choice.hpp"
#include "core/stacking/sfam_plus.hpp"

namespace mdcbench {
namespace {

constexpr double most_trees = 100000;

ForestOptions bind_forest(ParameterBinder& bind) {
    ForestOptions options;
    bind.integer("trees", options.trees, Range::between(1, most_trees), "trees in each dimension's forest");
    bind.integer("min_leaf", options.min_leaf, Range::at_least(1), "fewest rows in a leaf of the forest");
    return options;
}

BoostOptions bind_boosting(ParameterBinder& bind) {
    BoostOptions options;
    bind.integer("rounds", options.rounds, Range::between(1, most_trees), "rounds of boosting");
    bind.number("rate", options.rate, Range::share(), "learning rate of boosting");
    bind.integer("leaves", options.leaves, Range::between(2, 1024), "most leaves of a boosted tree");
    return options;
}

std::unique_ptr<const Method> build_br_boost(ParameterBinder& bind) {
    BoostOptions options = bind_boosting(bind);
    bind.integer("min_leaf", options.min_leaf, Range::at_least(1),
                 "fewest rows in a leaf, or a tenth of all rows if that is less");
    return make_br_boost(options);
}

template <Decoding decoding>
std::unique_ptr<const Method> build_sfam_plus(ParameterBinder& bind) {
    BlendOptions options;
    bind.number("lambda", options.lambda, Range::positive(),
                "weight of the penalties; auto chooses 4, 2, 1 or 0.5 on the training rows");
    bind.number("tree_weight", options.tree_weight, Range::between(0, 1),
                "the trees' part in the probabilities; auto chooses it on the training rows");
    AugmenterChoice choice{.names = {"knn_weighted", "forest"}};
    bind_augmenters(bind, choice);
    choice.forest = bind_forest(bind);
    choice.boost = bind_boosting(bind);
    return make_sfam_plus(choice.make(), options, decoding);
}

}  // namespace

std::vector<MethodEntry> tree_methods() {
    const auto entry = [](const char* name, const char* help, auto build, const char* note = "") {
        return MethodEntry{
            .name = name, .help = help, .note = note, .scores = ScoreKind::probability, .build = build};
    };
    const char* const ours =
        "not in the SFAM paper; the defaults were chosen while looking at the paper's ten data sets";
    return {
        entry("SFAM+",
              "SFAM over neighbour and random-forest features, blended with the forest; for the most labels "
              "right.",
              build_sfam_plus<Decoding::by_dimension>, ours),
        entry("SFAM+joint",
              "SFAM+ predicting the likeliest combination of classes; for the most whole rows right.",
              build_sfam_plus<Decoding::joint>, ours),
        entry("BR-forest", "A random forest for each dimension.",
              [](ParameterBinder& bind) { return make_br_forest(bind_forest(bind)); }),
        entry("BR-boost", "Gradient-boosted trees for each dimension.", build_br_boost),
    };
}

}  // namespace mdcbench
