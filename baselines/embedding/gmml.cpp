#include "baselines/embedding/gmml.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/parts/linear_method.hpp"
#include "baselines/parts/ridge.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/shared_neighbours.hpp"

namespace mdcbench {
namespace {

/// The mean over rows of sum_n (f_i - z_n)(f_i - z_n)', where n runs over the row's neighbours. With
/// c_i the sum of those z_n, that is k F'F - F'C - C'F + sum_n (times n is a neighbour) z_n z_n'.
class NeighbourScatter {
public:
    NeighbourScatter(const NeighbourLists& neighbours, const Matrix<double>& z)
        : k_(static_cast<double>(neighbours.cols())), sums_(z.rows(), z.cols()) {
        Matrix<double> weighted(z.rows(), z.cols());
        for (std::size_t i = 0; i < z.rows(); ++i) {
            for (const std::uint32_t n : neighbours.row(i)) {
                for (std::size_t c = 0; c < z.cols(); ++c) {
                    sums_(i, c) += z(n, c);
                    weighted(n, c) += z(n, c);
                }
            }
        }
        fixed_part_ = multiply_transposed(z, weighted);
    }

    [[nodiscard]] Matrix<double> of(const Matrix<double>& f) const {
        const Matrix<double> cross = multiply_transposed(f, sums_);
        Matrix<double> scatter = fixed_part_;
        add_scaled(scatter, k_, multiply_transposed(f, f));
        add_scaled(scatter, -1, cross);
        add_scaled(scatter, -1, transposed(cross));
        for (double& entry : scatter.values()) entry /= static_cast<double>(f.rows());
        return scatter;
    }

private:
    double k_;
    Matrix<double> sums_;
    Matrix<double> fixed_part_;
};

/// The mean over rows of (f_i - z_i)(f_i - z_i)'.
Matrix<double> own_scatter(Matrix<double> f, const Matrix<double>& z) {
    add_scaled(f, -1, z);
    Matrix<double> scatter = multiply_transposed(f, f);
    for (double& entry : scatter.values()) entry /= static_cast<double>(f.rows());
    return scatter;
}

LinearFit fit_gmml(const Features& x, const Matrix<double>& z, const GmmlOptions& options, Context& context) {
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
    const std::span<const double> weights = w.values().first(x.cols() * z.cols());
    return {Matrix<double>::from_values(x.cols(), z.cols(), {weights.begin(), weights.end()}),
            design.biases(w)};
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

}  // namespace

Matrix<double> output_metric(Matrix<double> own, Matrix<double> neighbours, double gamma, double t) {
    add_to_diagonal(own, gamma);
    add_to_diagonal(neighbours, gamma);
    const auto power = [](const SymmetricEigen& eigen, double exponent, double least) {
        return map_eigenvalues(eigen,
                               [=](double value) { return std::pow(std::max(value, least), exponent); });
    };
    const auto sandwich = [](const Matrix<double>& outer, const Matrix<double>& inner) {
        return multiply(multiply(outer, inner), outer);
    };
    const SymmetricEigen p = symmetric_eigen(own);
    const SymmetricEigen middle = symmetric_eigen(sandwich(power(p, 0.5, gamma), neighbours));
    return sandwich(power(p, -0.5, gamma), power(middle, t, gamma * gamma));
}

std::unique_ptr<const Method> make_gmml(const GmmlOptions& options) {
    return make_linear_method(
        {.fit = [options](const Features& x, const Matrix<double>& z,
                          Context& context) { return fit_gmml(x, z, options, context); },
         .summary = "Regresses each class's indicator on the features, under a learned metric on the "
                    "outputs, and predicts each dimension's highest output.",
         .neighbours = options.rounds > 1 ? options.k : 0});
}

MethodEntry gmml_entry() {
    return {
        .name = "gMML",
        .help = "Regression on the class indicators under a learned output metric.",
        .note = "built without the method's paper; its details and defaults are fitted to published figures",
        .scores = ScoreKind::decision,
        .build = build_gmml};
}

}  // namespace mdcbench
