// Decomposed label encoding (Jia and Zhang, 2023). F is the one-vs-one codes, smoothed. From M = I, each
// round solves
//     gamma Theta + 2 G Theta M = 2 F M,
// and then sets the metric M by the scatter of G Theta around F and around the nearest other rows of F, with
// a ridge of mu m. The pairs of classes vote by the signs of sum_i g(x, x_i) Theta_i.

#include <algorithm>

#include "baselines/embedding/metric_learning.hpp"
#include "baselines/kernel/kernel_systems.hpp"
#include "baselines/kernel/smoothing.hpp"
#include "baselines/parts/class_pairs.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/neighbours.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/support/limits.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {
namespace {

struct DlemOptions {
    std::size_t k = 6;
    double lambda = 1;
    double gamma = 10;
    double mu = 1;
    std::size_t rounds = 3;
};

/// Orthonormal columns that span the rows of `codes`. The K (K - 1) / 2 codes of K classes span only K - 1
/// directions. F and Theta stay in that span, so DLEM is solved there.
Matrix<double> span_of_rows(const Matrix<double>& codes) {
    constexpr double round_off = 1e-12;
    const SymmetricEigen eigen = symmetric_eigen(multiply_transposed(codes, codes));
    const auto nulls = static_cast<std::size_t>(
        std::ranges::lower_bound(eigen.values, round_off * eigen.values.back()) - eigen.values.begin());
    return transposed(row_range(transposed(eigen.vectors), nulls, codes.cols() - nulls));
}

Matrix<double> dlem_weights(KernelSystems systems, const Matrix<double>& f, const DlemOptions& options) {
    const NeighbourLists distinct = nearest_distinct_rows(f, options.k);
    const NeighbourScatter neighbours(distinct, f);
    const double ridge = options.mu * static_cast<double>(f.rows());
    Matrix<double> metric(f.cols(), f.cols());
    add_to_diagonal(metric, 1);
    for (std::size_t round = 1;; ++round) {
        // The equation is G Theta + Theta S = F, for S = gamma / 2 M^-1.
        SymmetricEigen shifts = symmetric_eigen(metric);
        for (double& value : shifts.values) value = options.gamma / 2 / std::max(value, std::min(1.0, ridge));
        Matrix<double> theta = systems.solve(f, shifts);
        if (round == options.rounds) return theta;

        Matrix<double> fitted = f;
        add_scaled(fitted, -1, multiply(theta, map_eigenvalues(shifts, std::identity())));
        Matrix<double> apart = neighbours.of(fitted);
        scale(apart, 1 / std::max(1.0, static_cast<double>(distinct.cols())));
        metric = dlem_metric(own_scatter(fitted, f), apart, ridge);
    }
}

struct FittedDlem {
    ClassPairs pairs;
    KernelRows kernel;
    Matrix<double> theta;

    static FittedDlem fit(const Features& x, const Targets& y, const DlemOptions& options, Context& context) {
        FittedDlem fitted{ClassPairs(ClassColumns(y)), KernelRows(x, KernelForm::gaussian)};
        const std::size_t t = fitted.pairs.size();
        constexpr std::size_t matrices = 12;
        require_memory(static_cast<double>(matrices * t * sizeof(double)) * static_cast<double>(x.rows() + t),
                       "DLEM over " + std::to_string(t) + " pairs of classes");
        fitted.theta = Matrix<double>(x.rows(), t);
        if (t == 0) return fitted;
        const Matrix<double> codes = fitted.pairs.codes(y);
        const Matrix<double> basis = span_of_rows(codes);
        const Matrix<double> f = smoothed(
            multiply(codes, basis), x, *training_neighbours(x, options.k, context), options.lambda, context);
        fitted.theta = multiply(dlem_weights({fitted.kernel, x, options.rounds, context}, f, options),
                                transposed(basis));
        return fitted;
    }

    static FittedDlem load(ArchiveReader& archive, const Shape& shape, const DlemOptions& /*options*/) {
        FittedDlem fitted{ClassPairs(ClassColumns::load(archive, shape)),
                          KernelRows::load(archive, shape, KernelForm::gaussian)};
        fitted.theta = fitted.kernel.load_weights(archive, fitted.pairs.size());
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        pairs.columns().save(archive);
        kernel.save(archive);
        archive.write_matrix(theta);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        return pairs.decode(kernel.expand(x, theta));
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary = "Decides between every two classes by a kernel regression on its " +
                           std::to_string(kernel.size()) + " training rows; every feature counts alike."};
    }
};

}  // namespace

MethodEntry dlem_entry() {
    return {.name = "DLEM",
            .help = "Decomposed label encoding: kernel regression on the one-vs-one codes of the classes.",
            .version = 3,
            .scores = ScoreKind::decision,
            .build = [](ParameterBinder& bind) {
                DlemOptions options;
                bind.reduce_text();
                bind.integer("k", options.k, Range::at_least(1), "nearest training rows");
                bind.number("lambda", options.lambda, Range::positive(),
                            "how closely smoothing keeps to the one-vs-one codes");
                bind.number("gamma", options.gamma, Range::positive(), "penalty of the regression");
                bind.tune_over({"10", "1", "100"});
                bind.number("mu", options.mu, Range::positive(),
                            "pull of the metric towards a multiple of the identity");
                bind.integer("rounds", options.rounds, Range::at_least(1), "regressions");
                return method_of<FittedDlem>(options, options.k);
            }};
}

}  // namespace mdcbench
