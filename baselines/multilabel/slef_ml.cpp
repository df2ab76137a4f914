#include "baselines/multilabel/slef_ml.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "baselines/multilabel/least_squares.hpp"
#include "baselines/parts/dense.hpp"
#include "baselines/parts/ridge.hpp"

namespace mdcbench {
namespace {

/// The c >= 0 by which all magnitudes must shrink, stopping at 0, to sum to at most `radius`.
/// Michelot's method, which needs no sort: the c for any superset of the survivors is a lower bound,
/// so drop what lies below it until nothing does. It overwrites `magnitudes`.
double shrinkage(std::span<double> magnitudes, double radius) {
    double sum = std::accumulate(magnitudes.begin(), magnitudes.end(), 0.0);
    if (sum <= radius) return 0;
    if (radius == 0) return sum;
    while (true) {
        const double c = (sum - radius) / static_cast<double>(magnitudes.size());
        std::size_t count = 0;
        sum = 0;
        for (const double magnitude : magnitudes) {
            const bool survives = magnitude > c;
            magnitudes[count] = magnitude;
            count += survives ? 1U : 0U;
            sum += static_cast<double>(survives) * magnitude;
        }
        if (count == magnitudes.size() || count == 0) return c;
        magnitudes = magnitudes.first(count);
    }
}

std::vector<double> default_radii(const CentredProblem& problem, double rho, Context& context) {
    Matrix<double> ridge =
        RidgeSolver(problem.design).solve(problem.design.transposed_times(problem.labels), 1.0, context);
    for (double& weight : ridge.values()) weight = rho * std::abs(weight);
    return column_sums(ridge);
}

/// |S - labels|^2 / n.
ScoreLoss squared_error(const Matrix<double>& labels) {
    return
        [&labels, spare = Matrix<double>()](const Matrix<double>& scores, Matrix<double>* gradient) mutable {
            const auto n = static_cast<double>(scores.rows());
            Matrix<double>& errors = gradient != nullptr ? *gradient : spare;
            errors = scores;
            add_scaled(errors, -1, labels);
            const double sum = inner_product(errors, errors);
            if (gradient != nullptr) {
                for (double& error : errors.values()) error *= 2 / n;
            }
            return sum / n;
        };
}

}  // namespace

void project_on_l1_balls(Matrix<double>& w, std::span<const double> radii) {
    std::vector<double> cuts(w.cols());
    std::vector<double> magnitudes(w.rows());
    for (std::size_t j = 0; j < w.cols(); ++j) {
        for (std::size_t f = 0; f < w.rows(); ++f) magnitudes[f] = std::abs(w(f, j));
        cuts[j] = shrinkage(magnitudes, radii[j]);
    }
    for (std::size_t f = 0; f < w.rows(); ++f) {
        const std::span<double> row = w.row(f);
        for (std::size_t j = 0; j < row.size(); ++j) row[j] -= std::min(std::max(row[j], -cuts[j]), cuts[j]);
    }
}

SlefFit fit_slef_ml(const Features& x, const Matrix<double>& indicators, const SlefOptions& options,
                    Context& context) {
    const auto n = static_cast<double>(x.rows());
    const std::size_t l = indicators.cols();
    const CentredProblem problem(x, indicators);
    std::vector<double> radii =
        options.radii.empty() ? default_radii(problem, options.rho, context) : options.radii;
    if (radii.size() != l) throw std::invalid_argument("SLEF_ML needs one radius per label");

    CovarianceFit fit =
        minimise_with_covariance({.design = problem.design,
                                  .loss = squared_error(problem.labels),
                                  .alpha = options.alpha.value_or(1 / n),
                                  .beta = options.beta.value_or(1 / (n * static_cast<double>(l))),
                                  .project = [&radii](Matrix<double>& w) { project_on_l1_balls(w, radii); }},
                                 Matrix<double>(x.cols(), l), options.stop, context);
    LinearFit model = problem.with_weights(std::move(fit.weights));
    model.correlations = std::move(fit.correlations);
    return {std::move(model), std::move(radii), std::move(fit.objectives)};
}

std::unique_ptr<const Method> make_slef_ml(const SlefOptions& options) {
    return make_linear_method(
        {.outputs = Outputs::labels,
         .fit = [options](const Features& x, const Matrix<double>& indicators,
                          Context& context) { return fit_slef_ml(x, indicators, options, context).model; },
         .summary = "Scores each label by least squares on a selection of features of its own, tied by "
                    "learned label correlations; a reconstruction, not the authors' model."});
}

}  // namespace mdcbench
