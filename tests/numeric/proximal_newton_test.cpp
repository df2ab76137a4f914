#include "core/numeric/gram/proximal_newton.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "mdcbench/context.hpp"
#include "tests/support/generated.hpp"

namespace mdcbench::testing {
namespace {

/// Starts at 0. It leaves out every fifth row, and gives the others unequal costs.
SvmDual dual_of(const Targets& y, double cost) {
    SvmDual dual;
    for (std::uint32_t i = 0; i < y.rows(); ++i) {
        const double sign = y(i, 0) == 0 ? 1 : -1;
        if (i % 5 != 0) dual.add(i, sign * cost * (1 + i % 3), 0, sign);
    }
    return dual;
}

/// Feasible coefficients are optimal if their dual objective is the primal one of their weights.
void expect_no_duality_gap(const Features& x, const SvmDual& dual) {
    const Matrix<double> rows = x.to_dense();
    std::vector<double> w(x.cols());
    double size = 0;
    for (std::size_t i = 0; i < dual.size(); ++i) {
        const double share = dual.coefficients[i] / dual.bounds[i];
        ASSERT_TRUE(share >= 0 && share <= 1) << share;
        add_scaled(w, dual.coefficients[i], rows.row(dual.rows[i]));
        size += std::abs(dual.coefficients[i]);
    }
    EXPECT_NEAR(std::reduce(dual.coefficients.begin(), dual.coefficients.end()), 0, 1e-12 * size);

    std::vector<double> errors;
    errors.reserve(dual.size());
    for (std::size_t i = 0; i < dual.size(); ++i)
        errors.push_back(std::copysign(1, dual.bounds[i]) - dot(w, rows.row(dual.rows[i])));
    double least_loss = std::numeric_limits<double>::infinity();
    for (const double bias : errors) {  // the best one puts a row on its margin
        double loss = 0;
        for (std::size_t i = 0; i < dual.size(); ++i)
            loss += std::max(0.0, dual.bounds[i] * (errors[i] - bias));
        least_loss = std::min(least_loss, loss);
    }
    EXPECT_NEAR((least_loss + dot(w, w) / 2) / (size - dot(w, w) / 2), 1, 1e-4);
}

TEST(ProximalNewton, LeavesNoDualityGap) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        for (Recipe recipe : {Recipe{.rows = 200, .numeric = 4}, Recipe{.rows = 40, .numeric = 150},
                              Recipe{.rows = 100, .numeric = 0, .binary = 6, .sparse = true}}) {
            recipe.class_counts = {2};
            recipe.seed = seed;
            const Generated data = generate(recipe);
            for (const double cost : {0.01, 1.0, 100.0}) {
                SCOPED_TRACE(::testing::Message() << seed << ", " << recipe.rows << " rows, cost " << cost);
                SvmDual dual = dual_of(data.y, cost);
                dual.coefficients = proximal_newton(data.x, dual, 1e-7);
                expect_no_duality_gap(data.x, dual);
            }
        }
    }
}

TEST(ProximalNewton, FinishesWhatStepsOfTwoVariablesDoNot) {
    const Generated data = generate({.rows = 500, .numeric = 10, .class_counts = {2}, .noise = 2});
    // As LIFT's: the distances to many points in few dimensions, which are nearly collinear.
    Matrix<double> distances = squared_distances(data.x, generate({.rows = 100, .numeric = 10, .seed = 3}).x);
    for (double& value : distances.values()) value = std::sqrt(value);
    const Features x(std::move(distances));
    Context context;
    const KernelMatrix kernel(KernelStore::of(x, 0, context), x, 0);
    SvmDual dual = dual_of(data.y, 32768);
    EXPECT_TRUE(Smo(kernel, 1e-4).solve(dual).converged);
    expect_no_duality_gap(x, dual);
}

}  // namespace
}  // namespace mdcbench::testing
