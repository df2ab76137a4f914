#include "baselines/families.hpp"
#include "baselines/multilabel/cmlfs.hpp"
#include "baselines/multilabel/ml_ls.hpp"
#include "baselines/multilabel/slef_ml.hpp"

namespace mdcbench {
namespace {

std::unique_ptr<const Method> build_ml_ls(ParameterBinder& bind) {
    MlLsOptions options;
    bind.number("alpha", options.alpha, Range::positive(), "ridge penalty; auto is 3 / rows");
    bind.number("beta", options.beta, Range::at_least(0),
                "penalty on weights outside the shared subspace; auto is 10 / rows");
    bind.integer("r", options.r, Range::at_least(0), "size of the shared subspace; auto is half the labels");
    return make_ml_ls(options);
}

std::unique_ptr<const Method> build_cmlfs(ParameterBinder& bind) {
    CmlfsOptions options;
    bind.number("alpha", options.alpha, Range::positive(), "ridge penalty, against the summed loss");
    bind.number("beta", options.beta, Range::at_least(0),
                "weight of the label covariance; auto is 0.5 / labels");
    bind.integer("r", options.r, Range::at_least(1), "encoded features to keep; auto goes by feature_share");
    bind.number("feature_share", options.feature_share, Range::share(),
                "share of the encoded features to keep where r is auto");
    bind.number("tolerance", options.stop.tolerance, Range::share(),
                "stop once ten iterations lower the objective by at most this share");
    bind.integer("max_iterations", options.stop.max_iterations, Range::at_least(1),
                 "limit for each set of features");
    bind.require([options](const Shape& shape) { require_enough_features(options, shape.features); });
    return make_cmlfs(options);
}

std::unique_ptr<const Method> build_slef_ml(ParameterBinder& bind) {
    SlefOptions options;
    bind.number("alpha", options.alpha, Range::at_least(0), "ridge penalty; auto is 1 / rows");
    bind.number("beta", options.beta, Range::at_least(0),
                "weight of the label covariance; auto is 1 / (rows * labels)");
    bind.number("rho", options.rho, Range::at_least(0),
                "a label's L1 budget, relative to its ridge weights; lower keeps fewer features");
    bind.number("tolerance", options.stop.tolerance, Range::share(),
                "stop once a round lowers the objective by at most this share");
    bind.integer("max_rounds", options.stop.max_rounds, Range::at_least(1),
                 "limit on rounds of 30 gradient steps");
    return make_slef_ml(options);
}

}  // namespace

std::vector<MethodEntry> multilabel_methods() {
    return {
        {.name = "ML_LS",
         .help = "Multi-label least squares with a subspace that the labels share.",
         .note =
             "the authors' objective with an intercept and defaults of ours; no published figure is claimed",
         .scores = ScoreKind::decision,
         .build = build_ml_ls},
        {.name = "CMLFS",
         .help =
             "Label ranking with learned label correlations, on features selected for all labels at once.",
         .note = "a simplification: the authors' objective, smoothed, with a greedy choice of features; no "
                 "published figure is claimed",
         .scores = ScoreKind::decision,
         .build = build_cmlfs},
        {.name = "SLEF_ML",
         .help = "Least squares with learned label correlations, on features selected for each label.",
         .note = "a reconstruction from the first two pages of its paper, not the authors' model; no "
                 "published figure is claimed",
         .scores = ScoreKind::decision,
         .build = build_slef_ml},
    };
}

}  // namespace mdcbench
