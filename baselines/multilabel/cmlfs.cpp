// Correlated multi-label feature selection: the objective of Gu, Li and Han (2011), RankingHinge plus
// CovariancePenalty, on r features that all labels share. Their cutting planes are replaced by greedy
// elimination: solve, drop the weaker half, and again until r are left. The threshold then switches
// on as many training labels as are truly on.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "baselines/multilabel/label_covariance.hpp"
#include "baselines/multilabel/ranking_hinge.hpp"
#include "baselines/parts/linear_method.hpp"
#include "baselines/parts/regression.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/convergence.hpp"
#include "core/numeric/lbfgs.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/sparse.hpp"
#include "core/table/folds.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// For d features and l labels.
struct CmlfsOptions {
    double alpha = 0.2;
    std::optional<double> beta;    ///< 0.5 / l by default
    std::optional<std::size_t> r;  ///< the features to keep; by default feature_share * d, rounded up
    double feature_share = 0.5;
    LbfgsOptions stop;
};

void require_enough_features(const CmlfsOptions& options, std::size_t d) {
    if (options.r && *options.r > d) {
        throw InputError({.key = "r",
                          .cause = fmt::format("CMLFS cannot keep {} of {} encoded features", *options.r, d),
                          .cure = "lower r, or give feature_share in its place"});
    }
}

/// The listed columns, which must be sorted, in the same kind of storage.
Features select_features(const Features& x, const std::vector<std::size_t>& kept) {
    const Features selected(sparse_columns(Features(sparse_columns(x)).select_rows(kept)));
    return x.sparse() != nullptr ? selected : Features(selected.to_dense());
}

SmoothFunction cmlfs_objective(const RegressionDesign& design, const RankingHinge& hinge, double alpha,
                               double beta) {
    return [&design, &hinge, alpha, beta](const Matrix<double>& w) {
        const ValueAndGradient loss = hinge(design.times(w));
        const CovariancePenalty penalty(w, alpha, beta);
        ValueAndGradient sum{finite_or_throw(loss.value + penalty.value()),
                             design.transposed_times(loss.gradient)};
        add_scaled(sum.gradient, 2, multiply(w, penalty.metric()));
        return sum;
    };
}

/// The `count` rows v of w, other than its last, with the largest penalty v q v'; sorted.
std::vector<std::size_t> strongest_features(const Matrix<double>& w, const Matrix<double>& q,
                                            std::size_t count) {
    const std::vector<double> merits = column_products(transposed(w), transposed(multiply(w, q)));
    std::vector<std::size_t> order = all_rows(w.rows() - 1);
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return merits[a] > merits[b]; });
    order.resize(count);
    std::ranges::sort(order);
    return order;
}

/// Midway between the `on` highest scores and the rest.
double threshold_for(const Matrix<double>& scores, std::size_t on) {
    std::vector<double> sorted(scores.values().begin(), scores.values().end());
    std::ranges::sort(sorted, std::greater<>());
    const double above = on > 0 ? sorted[on - 1] : sorted.front() + 1;
    const double below = on < sorted.size() ? sorted[on] : sorted.back() - 1;
    return (above + below) / 2;
}

LinearFit thresholded_model(const RegressionDesign& design, const Matrix<double>& w,
                            const std::vector<std::size_t>& kept, std::size_t d,
                            const Matrix<double>& indicators) {
    LinearFit model{Matrix<double>(d, w.cols()), design.biases(w)};
    for (std::size_t at = 0; at < kept.size(); ++at) {
        std::copy_n(w.row(at).begin(), w.cols(), model.weights.row(kept[at]).begin());
    }
    const auto on = static_cast<std::size_t>(std::ranges::count(indicators.values(), 1.0));
    const double threshold = threshold_for(design.times(w), on);
    for (double& bias : model.biases) bias -= threshold;
    return model;
}

LinearFit fit_cmlfs(const CmlfsOptions& options, const Features& x, const Matrix<double>& indicators,
                    Context& context) {
    require_enough_features(options, x.cols());
    constexpr double round_off = 1e-12;  // keeps a whole product, such as 0.07 * 100, from rounding up
    const double by_share = options.feature_share * (1 - round_off) * static_cast<double>(x.cols());
    const std::size_t r = options.r.value_or(static_cast<std::size_t>(std::ceil(by_share)));
    const double beta = options.beta.value_or(0.5 / static_cast<double>(indicators.cols()));
    const RankingHinge hinge(indicators);
    std::vector<std::size_t> kept = all_rows(x.cols());
    Matrix<double> start(kept.size() + 1, indicators.cols());
    while (true) {
        const RegressionDesign design(select_features(x, kept), {.centred = true, .constant = true});
        const Minimisation fit = minimise_lbfgs(cmlfs_objective(design, hinge, options.alpha, beta),
                                                std::move(start), options.stop);
        if (!fit.converged)
            warn_not_converged(context, "the solver of CMLFS stopped short of its tolerance",
                               "raise max_iterations");
        const CovariancePenalty penalty(fit.point, options.alpha, beta);
        if (kept.size() == r) {
            LinearFit model = thresholded_model(design, fit.point, kept, x.cols(), indicators);
            model.correlations = penalty.correlations();
            return model;
        }
        std::vector<std::size_t> rows =
            strongest_features(fit.point, penalty.metric(), std::max(r, (kept.size() + 1) / 2));
        for (std::size_t at = 0; at < rows.size(); ++at) kept[at] = kept[rows[at]];
        kept.resize(rows.size());
        rows.push_back(fit.point.rows() - 1);
        start = fit.point.select_rows(rows);
    }
}

std::unique_ptr<const Method> build_cmlfs(ParameterBinder& bind) {
    CmlfsOptions options;
    bind.reduce_text();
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
    // A method around it may add features, and then only the fit can tell.
    if (!bind.in_part())
        bind.require([options](const Shape& shape) { require_enough_features(options, shape.features); });
    return make_linear_method(
        {.outputs = Outputs::ranked_labels,
         .fit = std::bind_front(fit_cmlfs, options),
         .summary = "Ranks the labels by linear scores on one selection of features that they all share, "
                    "chosen greedily, which simplifies the authors' algorithm."});
}

}  // namespace

MethodEntry cmlfs_entry() {
    return {
        .name = "CMLFS",
        .help = "Label ranking with learned label correlations, on features selected for all labels at once.",
        .note =
            "a simplification: the authors' objective, smoothed, with a greedy choice of features; no "
            "published figure is claimed",
        .scores = ScoreKind::decision,
        .build = build_cmlfs};
}

}  // namespace mdcbench
