// Label-dependent feature selection. This is a reconstruction from the first two pages of Qiao,
// Zhang, Sun and Liu (2017), which stop before the model. It is least squares with learned
// label correlations and each label's weights in an L1 ball of their own: see minimise_in_balls.

#include <cmath>
#include <optional>

#include "baselines/multilabel/ball_solver.hpp"
#include "baselines/parts/linear_method.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/convergence.hpp"
#include "core/numeric/linear_algebra.hpp"

namespace mdcbench {
namespace {

/// For n rows and l labels.
struct SlefOptions {
    std::optional<double> alpha;  ///< 1 / n by default
    std::optional<double> beta;   ///< 1 / (n l) by default
    double rho = 0.5;             ///< a radius over the L1 norm of the label's ridge weights at 1 / n
    BallOptions stop;
};

LinearFit fit_slef_ml(const SlefOptions& options, const Features& x, const Matrix<double>& indicators,
                      Context& context) {
    const auto n = static_cast<double>(x.rows());
    const std::size_t l = indicators.cols();
    const CentredProblem data(x, indicators);
    const RidgeSolver ridge(data.design);
    Matrix<double> budgets = ridge.solve(data.design.transposed_times(data.labels), 1.0, context);
    for (double& weight : budgets.values()) weight = options.rho * std::abs(weight);

    const double alpha = options.alpha.value_or(1 / n);
    const double beta = options.beta.value_or(1 / (n * static_cast<double>(l)));
    BallFit fit = minimise_in_balls({data, ridge, alpha, beta, column_sums(budgets)}, options.stop);
    if (!fit.converged)
        warn_not_converged(context, "the solver of SLEF_ML stopped short of its tolerance",
                           "raise max_rounds");
    LinearFit model = data.with_weights(std::move(fit.weights));
    model.correlations = std::move(fit.correlations);
    return model;
}

}  // namespace

MethodEntry slef_ml_entry() {
    return {.name = "SLEF_ML",
            .help = "Least squares with learned label correlations, on features selected for each label.",
            .note =
                "a reconstruction from the first two pages of its paper, not the authors' model; no "
                "published figure is claimed",
            .scores = ScoreKind::decision,
            .build = [](ParameterBinder& bind) {
                SlefOptions options;
                bind.reduce_text();
                bind.number("alpha", options.alpha, Range::at_least(0), "ridge penalty; auto is 1 / rows");
                bind.number("beta", options.beta, Range::at_least(0),
                            "weight of the label covariance; auto is 1 / (rows * labels)");
                bind.number("rho", options.rho, Range::at_least(0),
                            "a label's L1 budget, relative to its ridge weights; lower keeps fewer features");
                bind.number("tolerance", options.stop.tolerance, Range::share(),
                            "stop once a round lowers the objective by at most this share");
                bind.integer("max_rounds", options.stop.max_rounds, Range::at_least(1),
                             "limit on rounds of 30 gradient steps");
                return make_linear_method(
                    {.outputs = Outputs::labels,
                     .fit = std::bind_front(fit_slef_ml, options),
                     .summary =
                         "Scores each label by least squares on a selection of features of its own, tied by "
                         "learned label correlations; a reconstruction, not the authors' model."});
            }};
}

}  // namespace mdcbench
