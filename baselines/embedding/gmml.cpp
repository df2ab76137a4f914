// Regression with a learned output metric (Ma and Chen, 2018). With z_i the class indicators of row i
// and a constant 1 among its features, each round minimises
//     mean_i (W'x_i - z_i)' A (W'x_i - z_i) + lambda |W|^2,
// and then sets A, at first I, so that W'x_i lies near z_i and far from the z of its k neighbours.

#include <algorithm>
#include <cstddef>

#include "baselines/embedding/metric_learning.hpp"
#include "baselines/parts/linear_method.hpp"
#include "baselines/parts/regression.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {
namespace {

struct GmmlOptions {
    double lambda = 0.01;
    double gamma = 100;
    double t = 0.5;
    std::size_t k = 20;
    std::size_t rounds = 3;
};

LinearFit fit_gmml(const GmmlOptions& options, const Features& x, const Matrix<double>& z, Context& context) {
    const RegressionDesign design(x, {.constant = true});
    const RidgeSolver ridge(design);
    const Matrix<double> b = design.transposed_times(z);
    const double penalty = options.lambda * static_cast<double>(x.rows());
    Matrix<double> w = ridge.solve(b, penalty, context);

    std::optional<NeighbourScatter> neighbours;
    for (std::size_t round = 1; round < options.rounds; ++round) {
        if (!neighbours) neighbours.emplace(*training_neighbours(x, options.k, context), z);
        const Matrix<double> f = design.times(w);
        // Along each eigenvector of the metric the regression is a ridge with a penalty of its own.
        const SymmetricEigen metric =
            symmetric_eigen(output_metric(own_scatter(f, z), neighbours->of(f), options.gamma, options.t));
        constexpr double least_ratio = 1e-15;  // a smaller eigenvalue is round-off, and may be negative
        std::vector<double> penalties = metric.values;
        for (double& value : penalties) value = penalty / std::max(value, least_ratio * metric.values.back());
        w = multiply(ridge.solve(multiply(b, metric.vectors), penalties, context),
                     transposed(metric.vectors));
    }
    return {row_range(w, 0, x.cols()), design.biases(w)};
}

}  // namespace

MethodEntry gmml_entry() {
    return {
        .name = "gMML",
        .help = "Regression on the class indicators under a learned output metric.",
        .note = "built without the method's paper; its details and defaults are fitted to published figures",
        .scores = ScoreKind::decision,
        .build = [](ParameterBinder& bind) {
            GmmlOptions options;
            bind.reduce_text();
            bind.number("lambda", options.lambda, Range::positive(), "ridge penalty, against the mean loss");
            bind.tune_over({"0.01", "0.001", "0.1"});
            bind.number("gamma", options.gamma, Range::positive(), "pull of the metric towards the identity");
            bind.number("t", options.t, Range::between(0, 1),
                        "weight of the neighbours' scatter against the residuals' in the metric");
            bind.integer("k", options.k, Range::at_least(1), "nearest training rows");
            bind.integer("rounds", options.rounds, Range::at_least(1),
                         "regressions; 1 is plain ridge regression");
            return make_linear_method(
                {.fit = std::bind_front(fit_gmml, options),
                 .summary = "Regresses each class's indicator on the features, under a learned metric on the "
                            "outputs, and predicts each dimension's highest output.",
                 .neighbours = options.rounds > 1 ? options.k : 0});
        }};
}

}  // namespace mdcbench
