// Least squares with a subspace that the labels share (Ji, Tang, Yu and Ye, 2008). It finds a global
// minimum, over W and over Theta with r orthonormal rows, of
//     |Xc W - Yc|^2 / n + alpha |W|^2 + beta |W - Theta' Theta W|^2,
// from two ridge regressions and an l x l eigenproblem.

#include <cmath>
#include <optional>

#include "baselines/parts/linear_method.hpp"
#include "baselines/parts/regression.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"

namespace mdcbench {
namespace {

/// For n rows and l labels.
struct MlLsOptions {
    std::optional<double> alpha;   ///< 3 / n by default
    std::optional<double> beta;    ///< 10 / n by default
    std::optional<std::size_t> r;  ///< half of l by default, rounded up; at most l counts
};

/// V V', where V holds the eigenvectors of the r largest eigenvalues.
Matrix<double> leading_projector(SymmetricEigen eigen, std::size_t r) {
    const std::size_t l = eigen.values.size();
    for (std::size_t c = 0; c < l; ++c) eigen.values[c] = l - c <= r ? 1 : 0;
    return map_eigenvalues(eigen, std::identity());
}

LinearFit fit_ml_ls(const MlLsOptions& options, const Features& x, const Matrix<double>& indicators,
                    Context& context) {
    const auto n = static_cast<double>(x.rows());
    const std::size_t l = indicators.cols();
    const double alpha = options.alpha.value_or(3 / n);
    const double beta = options.beta.value_or(10 / n);

    const CentredProblem problem(x, indicators);
    const RidgeSolver ridge(problem.design);
    const Matrix<double> b = problem.design.transposed_times(problem.labels);
    // Within the subspace W is the ridge with alpha alone, and outside it the one with both penalties.
    Matrix<double> within = ridge.solve(b, n * alpha, context);
    Matrix<double> w = ridge.solve(b, n * (alpha + beta), context);
    const Matrix<double> projector =
        leading_projector(symmetric_eigen(multiply_transposed(w, within)), options.r.value_or((l + 1) / 2));
    add_scaled(within, -1, w);
    add_scaled(w, 1, multiply(within, projector));

    // Round-off in the weights of constant labels would break the ties between their scores.
    for (std::size_t j = 0; j < l; ++j) {
        if (std::abs(problem.label_means[j]) < 1) continue;
        for (std::size_t f = 0; f < w.rows(); ++f) w(f, j) = 0;
    }
    return problem.with_weights(std::move(w));
}

std::unique_ptr<const Method> build_ml_ls(ParameterBinder& bind) {
    MlLsOptions options;
    bind.reduce_text();
    bind.number("alpha", options.alpha, Range::positive(), "ridge penalty; auto is 3 / rows");
    bind.number("beta", options.beta, Range::at_least(0),
                "penalty on weights outside the shared subspace; auto is 10 / rows");
    bind.integer("r", options.r, Range::at_least(0), "size of the shared subspace; auto is half the labels");
    return make_linear_method(
        {.outputs = Outputs::labels,
         .fit = std::bind_front(fit_ml_ls, options),
         .summary = "Scores each label by ridge regression on all features, drawn towards a subspace that "
                    "the labels share."});
}

}  // namespace

MethodEntry ml_ls_entry() {
    return {
        .name = "ML_LS",
        .help = "Multi-label least squares with a subspace that the labels share.",
        .note =
            "the authors' objective with an intercept and defaults of ours; no published figure is claimed",
        .scores = ScoreKind::decision,
        .build = build_ml_ls};
}

}  // namespace mdcbench
