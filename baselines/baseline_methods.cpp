#include "baselines/chains/ecc.hpp"
#include "baselines/chains/esc.hpp"
#include "baselines/embedding/gmml.hpp"
#include "baselines/families.hpp"
#include "baselines/pairwise/mdknn.hpp"
#include "baselines/pairwise/seem.hpp"
#include "baselines/simple/knn.hpp"
#include "baselines/simple/majority.hpp"
#include "baselines/transformation/br.hpp"
#include "baselines/transformation/cp.hpp"

namespace mdcbench {
namespace {

LearnerOptions bind_learner(ParameterBinder& bind) {
    LearnerOptions options;
    bind.number("cost", options.cost, Range::positive(), "weight of the logistic loss, LIBLINEAR's C");
    bind.number("tolerance", options.tolerance, Range::share(),
                "gradient at which the base learner stops, as LIBLINEAR's -e");
    bind.integer("max_iterations", options.max_iterations, Range::at_least(1), "limit of the base learner");
    return options;
}

ChainOptions bind_chains(ParameterBinder& bind) {
    ChainOptions options;
    bind.integer("members", options.members, Range::between(1, 10000), "chains that vote");
    bind.number("sample_share", options.sample_share, Range::share(),
                "share of the training rows that a chain learns from");
    bind.choice("chain_encoding", options.chain_encoding, {"one_hot", "index"},
                "how later links see a class; the paper's suite uses index");
    options.learner = bind_learner(bind);
    return options;
}

PairwiseOptions bind_pairwise(ParameterBinder& bind) {
    PairwiseOptions options;
    bind.integer("k", options.k, Range::at_least(1), "nearest training rows");
    options.learner = bind_learner(bind);
    return options;
}

std::unique_ptr<const Method> build_esc(ParameterBinder& bind) {
    EscOptions options{.chains = bind_chains(bind)};
    bind.number("inner_share", options.inner_share, Range::share(),
                "share of a chain's rows that is fitted to find the mistakes on the rest");
    bind.integer("annealing_steps", options.annealing_steps, Range::at_least(0),
                 "moves tried in the search for blocks");
    bind.number("critical_value", options.critical_value, Range::at_least(0),
                "chi-squared above which two dimensions count as dependent");
    return make_esc(options);
}

std::unique_ptr<const Method> build_gmml(ParameterBinder& bind) {
    GmmlOptions options;
    bind.number("lambda", options.lambda, Range::positive(), "ridge penalty, against the mean loss");
    bind.number("gamma", options.gamma, Range::positive(), "pull of the metric towards the identity");
    bind.number("t", options.t, Range::between(0, 1),
                "weight of the neighbours' scatter against the residuals' in the metric");
    bind.integer("k", options.k, Range::at_least(1), "nearest training rows");
    bind.integer("rounds", options.rounds, Range::at_least(1), "regressions; 1 is plain ridge regression");
    return make_gmml(options);
}

std::unique_ptr<const Method> build_knn(ParameterBinder& bind) {
    KnnOptions options;
    bind.integer("k", options.k, Range::at_least(1), "nearest training rows that vote");
    return make_knn(options);
}

}  // namespace

std::vector<MethodEntry> baseline_methods() {
    return {
        {.name = "BR",
         .help = "Binary relevance: a logistic regression for each dimension.",
         .scores = ScoreKind::decision,
         .build = [](ParameterBinder& bind) { return make_br(bind_learner(bind)); }},
        {.name = "CP",
         .help = "Class powerset: one logistic regression over the class combinations seen in training.",
         .scores = ScoreKind::decision,
         .build = [](ParameterBinder& bind) { return make_cp(bind_learner(bind)); }},
        {.name = "ECC",
         .help = "Ensemble of classifier chains, each over a random order of the dimensions.",
         .scores = ScoreKind::share,
         .build = [](ParameterBinder& bind) { return make_ecc(bind_chains(bind)); }},
        {.name = "ESC",
         .help = "Ensemble of super-class classifiers: chains over blocks of dependent dimensions.",
         .note = "follows the program in MEKA, not the method's paper",
         .scores = ScoreKind::share,
         .build = build_esc},
        {.name = "gMML",
         .help = "Regression on the class indicators under a learned output metric.",
         .note = "built without the method's paper; its details and defaults are fitted to published figures",
         .scores = ScoreKind::decision,
         .build = build_gmml},
        {.name = "SEEM",
         .help = "Stacked dependency exploitation: pairwise classifiers, stacked by their local accuracy.",
         .note = "built from the method's outline, not checked against its paper",
         .scores = ScoreKind::decision,
         .build = [](ParameterBinder& bind) { return make_seem(bind_pairwise(bind)); }},
        {.name = "MDKNN",
         .help = "Pairwise classifiers on the class counts of the nearest training rows.",
         .note = "built from the method's outline, not checked against its paper or any published figure",
         .scores = ScoreKind::decision,
         .build = [](ParameterBinder& bind) { return make_mdknn(bind_pairwise(bind)); }},
        {.name = "KNN",
         .help = "The most frequent class of each dimension among the nearest training rows.",
         .scores = ScoreKind::share,
         .build = build_knn},
        {.name = "Majority",
         .help = "The most frequent training class of each dimension; shows what a score is worth.",
         .scores = ScoreKind::probability,
         .build = [](ParameterBinder& /*bind*/) { return make_majority(); }},
    };
}

}  // namespace mdcbench
