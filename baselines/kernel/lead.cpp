// Label-specific features for MDC (Zhang and others, 2026). F is the class indicators, smoothed, and L the
// Laplacian of the cosines between its columns. Theta solves
//     (G + gamma I) Theta + 2 alpha Theta L = F,
// and each dimension takes its best class by sum_i g(x, x_i) Theta_i.

#include <cmath>
#include <stdexcept>

#include "baselines/kernel/kernel_systems.hpp"
#include "baselines/kernel/smoothing.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

struct LeadOptions {
    std::size_t k = 10;
    double lambda = 0.1;
    double alpha = 0.001;
    double gamma = 0.1;
};

Matrix<double> cosine_laplacian(const Matrix<double>& f) {
    const Matrix<double> products = multiply_transposed(f, f);
    Matrix<double> laplacian(f.cols(), f.cols());
    for (std::size_t a = 0; a < f.cols(); ++a) {
        for (std::size_t b = 0; b < f.cols(); ++b) {
            if (a == b) continue;
            const double cosine = products(a, b) / std::sqrt(products(a, a) * products(b, b));
            laplacian(a, b) = -cosine;
            laplacian(a, a) += cosine;
        }
    }
    return laplacian;
}

struct FittedLead {
    ClassColumns columns;
    KernelRows kernel;
    Matrix<double> theta;

    static FittedLead fit(const Features& x, const Targets& y, const LeadOptions& options, Context& context) {
        FittedLead fitted{ClassColumns(y), KernelRows(x, KernelForm::gaussian)};
        const Matrix<double> f =
            smoothed(class_indicators(y, fitted.columns.classes()), x,
                     *training_neighbours(x, options.k, context), options.lambda, context);
        SymmetricEigen shifts = symmetric_eigen(cosine_laplacian(f));
        for (double& value : shifts.values) value = options.gamma + 2 * options.alpha * value;
        if (!(shifts.values.front() > 0))
            throw std::runtime_error("LEAD's objective has no minimum here; lower alpha or raise gamma");
        fitted.theta = KernelSystems(fitted.kernel, x, 1, context).solve(f, shifts);
        return fitted;
    }

    static FittedLead load(ArchiveReader& archive, const Shape& shape, const LeadOptions& /*options*/) {
        FittedLead fitted{ClassColumns::load(archive, shape),
                          KernelRows::load(archive, shape, KernelForm::gaussian)};
        fitted.theta = fitted.kernel.load_weights(archive, fitted.columns.size());
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        columns.save(archive);
        kernel.save(archive);
        archive.write_matrix(theta);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        return columns.decode(kernel.expand(x, theta), ScoreKind::decision);
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary = "Scores each class by a kernel regression on its " +
                           std::to_string(kernel.size()) +
                           " training rows, with like weights for classes that go together; every feature "
                           "counts alike."};
    }
};

}  // namespace

MethodEntry lead_entry() {
    return {
        .name = "LEAD",
        .help = "Kernel regression on smoothed class indicators, with like weights for correlated classes.",
        .note = "its defaults are those of its authors' demo; their paper may tune them for each set",
        .version = 3,
        .scores = ScoreKind::decision,
        .build = [](ParameterBinder& bind) {
            LeadOptions options;
            bind.reduce_text();
            bind.integer("k", options.k, Range::at_least(1), "nearest training rows");
            bind.number("lambda", options.lambda, Range::positive(),
                        "how closely smoothing keeps to the classes");
            bind.number("alpha", options.alpha, Range::at_least(0),
                        "pull between the weights of classes that go together");
            bind.number("gamma", options.gamma, Range::positive(), "penalty of the regression");
            bind.tune_over({"0.1", "1", "10"});
            return method_of<FittedLead>(options, options.k);
        }};
}

}  // namespace mdcbench
