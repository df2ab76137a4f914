#include <gtest/gtest.h>

#include "baselines/parts/class_pairs.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/vectors.hpp"
#include "mdcbench/methods.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/generated.hpp"

namespace mdcbench::testing {
namespace {

TEST(M3mdc, TheFirstRoundIsALinearSvmOnEachPairOfClasses) {
    const Generated data = generate({.rows = 300, .class_counts = {2, 3, 2}, .noise = 0.8});
    const Features test = generate({.rows = 50, .seed = 2}).x;
    const auto ours = make_method("M3MDC", {{"rounds", "1"}})->fit(data.x, data.y);
    const auto theirs = make_method("BR", {{"learner", "svm"},
                                           {"learner.kernel", "linear"},
                                           {"learner.cost", std::to_string(1 / 0.101)},
                                           {"learner.tolerance", "1e-6"}})
                            ->fit(data.x, data.y);
    EXPECT_LT(largest_gap(ours->explain().feature_weights, theirs->explain().feature_weights), 0.01);
    EXPECT_LT(largest_gap(ours->predict(test).scores, theirs->predict(test).scores), 0.01);
}

struct Hyperplanes {
    Matrix<double> weights;
    std::vector<double> biases;
};

TEST(M3mdc, TheSecondRoundMinimisesTheCoupledObjective) {
    const Generated data = generate({.rows = 120, .numeric = 8, .class_counts = {3, 2}, .noise = 0.8});
    const ClassPairs pairs{ClassColumns(data.y)};
    Context context;
    const auto after = [&](std::size_t rounds) {
        const auto method = make_method(
            "M3MDC", {{"lambda1", "0.01"}, {"lambda2", "0.1"}, {"rounds", std::to_string(rounds)}});
        const auto model = method->fit(data.x, data.y, context);
        const std::string state = saved_fit(*model);
        ArchiveReader archive(state);
        static_cast<void>(ClassColumns::load(archive, model->shape()));
        return Hyperplanes{archive.read_matrix<double>(), archive.read_vector<double>()};
    };
    const Hyperplanes first = after(1);
    const SymmetricEigen eigen = symmetric_eigen(multiply(first.weights, transposed(first.weights)));
    double trace = 0;
    for (const double value : eigen.values) trace += std::sqrt(value);
    const Matrix<double> precision =
        map_eigenvalues(eigen, [&](double value) { return trace / std::sqrt(value); });

    const auto objective = [&](const Hyperplanes& planes) {
        const Matrix<double>& w = planes.weights;
        double sum = 0.01 / 2 * inner_product(w, w) + 0.1 / 2 * inner_product(w, multiply(precision, w));
        for (std::size_t t = 0; t < pairs.size(); ++t) {
            for (const std::size_t i : pairs[t].rows_of(data.y)) {
                const double value = dot(w.row(t), data.x.dense()->row(i)) + planes.biases[t];
                sum += std::max(0.0, 1 - pairs[t].code(data.y, i) * value);
            }
        }
        return sum;
    };
    // A random descent from the result gains next to nothing, and the first round's weights are clearly
    // worse.
    Hyperplanes best = after(2);
    const double reached = objective(best);
    EXPECT_LT(reached, 0.98 * objective(first));
    Random random(1);
    for (int trial = 0; trial < 1500; ++trial) {
        Hyperplanes near = best;
        const std::size_t t = random.below(pairs.size());
        for (double& weight : near.weights.row(t)) weight += 0.01 * random.normal();
        near.biases[t] += 0.01 * random.normal();
        if (objective(near) < objective(best)) best = near;
    }
    EXPECT_GT(objective(best), reached * (1 - 1e-3));
    EXPECT_TRUE(context.warnings().empty());
}

}  // namespace
}  // namespace mdcbench::testing
