#include <gtest/gtest.h>

#include <numeric>

#include "baselines/embedding/metric_learning.hpp"
#include "baselines/kernel/kernel_systems.hpp"
#include "baselines/kernel/smoothing.hpp"
#include "baselines/kernel/sparse_code.hpp"
#include "baselines/parts/class_pairs.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "mdcbench/methods.hpp"
#include "tests/methods/helpers.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/generated.hpp"

namespace mdcbench::testing {
namespace {

Matrix<double> plain_kernel(const Features& a, const Features& b, double sigma) {
    Matrix<double> kernel(a.rows(), b.rows());
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t r = 0; r < b.rows(); ++r) {
            double square = 0;
            for (std::size_t j = 0; j < a.cols(); ++j)
                square += std::pow((*a.dense())(i, j) - (*b.dense())(r, j), 2);
            kernel(i, r) = std::exp(-square / (2 * sigma * sigma));
        }
    }
    return kernel;
}

/// Solves G W + W S = F along each eigenvector of S, by a factorisation of its own.
Matrix<double> plain_sylvester(const Matrix<double>& g, const Matrix<double>& s, const Matrix<double>& f) {
    const SymmetricEigen eigen = symmetric_eigen(s);
    Matrix<double> turned = transposed(multiply(f, eigen.vectors));
    for (std::size_t c = 0; c < turned.rows(); ++c) {
        const Matrix<double> column = solve_shifted(g, eigen.values[c], transposed(row_range(turned, c, 1)));
        std::ranges::copy(column.values(), turned.row(c).begin());
    }
    return transposed(multiply(eigen.vectors, turned));
}

Matrix<double> inverse_of(const Matrix<double>& a) {
    return map_eigenvalues(symmetric_eigen(a), [](double value) { return 1 / value; });
}

class KernelMethod : public ::testing::Test {
protected:
    [[nodiscard]] Matrix<double> plain_smoothed(const Matrix<double>& z, std::size_t k, double lambda) const {
        const NeighbourLists near = brute_force_neighbours(x_, nullptr, k);
        Matrix<double> errors(x_.rows(), x_.rows());
        add_to_diagonal(errors, 1);
        for (std::size_t i = 0; i < x_.rows(); ++i) {
            Matrix<double> differences =
                x_.dense()->select_rows(std::vector<std::size_t>(near.row(i).begin(), near.row(i).end()));
            add_to_rows(differences, -1, x_.dense()->row(i));
            const std::vector<double> weights = reconstruction_weights(differences);
            for (std::size_t n = 0; n < k; ++n) errors(i, near(i, n)) -= weights[n];
        }
        return solve_shifted(multiply_transposed(errors, errors), lambda, scaled(z, lambda));
    }

    Generated data_ = generate({.rows = 160, .numeric = 12, .class_counts = {3, 2}, .noise = 0.6});
    const Features& x_ = data_.x;
    const Targets& y_ = data_.y;
    Features test_ = generate({.rows = 40, .numeric = 12, .seed = 2}).x;
    Matrix<double> gram_ = plain_kernel(x_, x_, kernel_width(x_));
    Matrix<double> to_test_ = plain_kernel(test_, x_, kernel_width(x_));
    Context context_;
};

TEST(KernelWidth, IsTheDeviationOfTheDistances) {
    EXPECT_NEAR(kernel_width(Features(matrix_of<double>({{0, 0}, {3, 0}, {0, 4}}))), 1, 1e-12);
    EXPECT_NEAR(kernel_width(Features(matrix_of<double>({{0}, {1}, {4}}))), std::sqrt(7.0 / 3), 1e-12);
    EXPECT_EQ(kernel_width(Features(matrix_of<double>({{0}, {5}}))), 1);
    EXPECT_EQ(kernel_width(Features(Matrix<double>(9, 2, 0.3))), 1);

    // On 0 to n - 1 the distance d occurs n - d times. Rows after the first 2000 do not count.
    Matrix<double> line(2010, 1, 1e6);
    std::iota(line.values().begin(), line.values().end() - 10, 0.0);
    const double pairs = 2000.0 * 1999 / 2;
    EXPECT_NEAR(kernel_width(Features(line)), std::sqrt(2001.0 * 1998 / 18 * pairs / (pairs - 1)), 1e-6);
}

TEST_F(KernelMethod, TheKernelIgnoresWhereTheRowsLie) {
    const auto far_away = [](const Features& x) {
        Matrix<double> values = x.to_dense();
        for (double& value : values.values()) value += 1e7;
        return Features(values);
    };
    EXPECT_LT(largest_gap(KernelRows(far_away(x_), KernelForm::gaussian).expand(far_away(test_), gram_),
                          multiply(to_test_, gram_)),
              1e-6);
}

TEST_F(KernelMethod, OneFactorServesShiftsFarApart) {
    const KernelRows kernel(x_, KernelForm::gaussian);
    const Matrix<double> f = transposed(row_range(transposed(*x_.dense()), 0, 3));
    KernelSystems systems(kernel, x_, 1, context_);
    for (const double least : {1e-4, 2e-4, 3.0}) {
        const Matrix<double> s = matrix_of<double>({{least, 0, 0}, {0, 5, 1}, {0, 1, 0.3}});
        EXPECT_LT(largest_gap(systems.solve(f, symmetric_eigen(s)), plain_sylvester(gram_, s, f)), 1e-6);
    }
    EXPECT_TRUE(context_.warnings().empty());
}

TEST(GaussianProduct, HasTheSameBitsWhetherOrNotTheKernelIsHeld) {
    const Features x = generate({.rows = 601, .numeric = 5}).x;
    const Matrix<double> w = generate({.rows = 601, .numeric = 3, .seed = 2}).x.to_dense();
    Context context;
    const Matrix<double> held = GaussianProduct(x, 0.5, context).times(w);
    KernelStore::set_budget(1);
    const Matrix<double> computed = GaussianProduct(x, 0.5, context).times(w);
    KernelStore::set_budget(0);
    EXPECT_EQ(held, computed);
    EXPECT_LT(largest_gap(held, multiply(plain_kernel(x, x, 1), w)), 1e-3);
}

TEST(KernelSystems, ManyRowsAreSolvedToTheStatedResidual) {
    const Features x = generate({.rows = 4000, .numeric = 3, .binary = 6}).x;
    const Matrix<double> f = generate({.rows = 4000, .numeric = 3, .seed = 2}).x.to_dense();
    const std::vector<double> shifts{0.1, 0.5, 7};
    for (const KernelForm form : {KernelForm::gaussian, KernelForm::half_linear}) {
        Context context;
        const KernelRows kernel(x, form);
        KernelSystems systems(kernel, x, 1, context);
        const Matrix<double> cold = systems.solve(f, shifts);
        for (const Matrix<double>& w : {cold, systems.solve(f, shifts, scaled(cold, 0.99))}) {
            Matrix<double> residual = kernel.expand(x, w);  // in double precision
            add_scaled_columns(residual, shifts, w);
            add_scaled(residual, -1, f);
            EXPECT_LT(std::sqrt(inner_product(residual, residual) / inner_product(f, f)), 2e-4);
        }
        EXPECT_TRUE(context.warnings().empty());
    }
}

TEST(KernelSystems, ATinyShiftIsSolvedExactlyOnManyRowsToo) {
    const Features x = generate({.rows = 4000, .numeric = 3, .binary = 6}).x;
    const Matrix<double> f = generate({.rows = 4000, .numeric = 1, .seed = 2}).x.to_dense();
    Context context;
    const KernelRows kernel(x, KernelForm::gaussian);
    const Matrix<double> w = KernelSystems(kernel, x, 1, context).solve(f, std::vector{3e-4});
    Matrix<double> image = kernel.expand(x, w);
    add_scaled(image, 3e-4, w);
    EXPECT_LT(largest_gap(image, f), 1e-7);
}

TEST(Smoothing, WeighsNeighboursAsWorkedByHand) {
    const auto expect_weights = [](const Matrix<double>& differences, const std::vector<double>& expected) {
        const std::vector<double> weights = reconstruction_weights(differences);
        for (std::size_t n = 0; n < expected.size(); ++n) EXPECT_NEAR(weights.at(n), expected[n], 1e-12);
    };
    expect_weights(matrix_of<double>({{1, 0}, {0, 2}}), {0.8, 0.2});
    expect_weights(matrix_of<double>({{0, 0}, {1, 2}, {0, 0}}), {0.5, 0, 0.5});
    expect_weights(matrix_of<double>({{0.3}, {-0.3}}), {0.5, 0.5});
    expect_weights(matrix_of<double>({{-1}, {2}}), {-1, 2});
}

TEST_F(KernelMethod, LeadFollowsItsDefinition) {
    const ClassColumns columns(y_);
    const Matrix<double> f = plain_smoothed(class_indicators(y_, columns.classes()), 10, 0.1);
    Matrix<double> s(f.cols(), f.cols());
    add_to_diagonal(s, 0.1);
    for (std::size_t a = 0; a < f.cols(); ++a) {
        for (std::size_t b = 0; b < f.cols(); ++b) {
            const double cosine = dot(f.column(a), f.column(b)) /
                                  std::sqrt(dot(f.column(a), f.column(a)) * dot(f.column(b), f.column(b)));
            s(a, a) += 2 * 0.5 * cosine;
            s(a, b) -= 2 * 0.5 * cosine;
        }
    }
    EXPECT_LT(largest_gap(make_method("LEAD", {{"alpha", "0.5"}})->fit(x_, y_)->predict(test_).scores,
                          multiply(to_test_, plain_sylvester(gram_, s, f))),
              1e-7);
}

TEST(Dlem, TheMetricSolvesItsEquationEvenIfTheScatterIsSingular) {
    const Matrix<double> neighbours = matrix_of<double>({{3, -1}, {-1, 2}});
    const Matrix<double> metric = dlem_metric(matrix_of<double>({{1, 1}, {1, 1}}), neighbours, 0.5);
    const Matrix<double> p = matrix_of<double>({{0.75, 0.25}, {0.25, 0.75}});
    EXPECT_LT(largest_gap(multiply(multiply(metric, inverse_of(p)), metric),
                          matrix_of<double>({{3.5, -1}, {-1, 2.5}})),
              1e-12);
}

TEST(Dlem, NeighboursAmongTheTargetsAreDistinct) {
    EXPECT_EQ(nearest_distinct_rows(matrix_of<double>({{0}, {0}, {1}, {1}, {5}}), 3),
              matrix_of<std::uint32_t>({{2, 4}, {2, 4}, {0, 4}, {0, 4}, {2, 0}}));
}

TEST_F(KernelMethod, DlemFollowsItsDefinition) {
    constexpr double mu = 0.001;  // so that the scatter matters
    const ClassPairs pairs{ClassColumns(y_)};
    const Matrix<double> f = plain_smoothed(pairs.codes(y_), 6, 1);
    const NeighbourLists near = brute_force_neighbours(Features(f), nullptr, 6);
    Matrix<double> theta = solve_shifted(gram_, 5, f);
    for (int round = 1; round < 3; ++round) {
        const Matrix<double> fitted = multiply(gram_, theta);
        std::array scatters{Matrix<double>(f.cols(), f.cols()), Matrix<double>(f.cols(), f.cols())};
        const auto add = [&](Matrix<double>& to, std::size_t i, std::size_t n, double weight) {
            Matrix<double> gap = row_range(fitted, i, 1);
            add_scaled(gap, -1, row_range(f, n, 1));
            add_scaled(to, weight, multiply_transposed(gap, gap));
        };
        for (std::size_t i = 0; i < 160; ++i) {
            add(scatters[0], i, i, 1.0 / 160);
            for (const std::uint32_t n : near.row(i)) add(scatters[1], i, n, 1.0 / 160 / 6);
        }
        theta =
            plain_sylvester(gram_, scaled(inverse_of(dlem_metric(scatters[0], scatters[1], mu * 160)), 5), f);
    }
    EXPECT_LT(
        largest_gap(make_method("DLEM", {{"mu", std::to_string(mu)}})->fit(x_, y_)->predict(test_).scores,
                    pairs.decode(multiply(to_test_, theta)).scores),
        1e-7);
}

TEST(Slem, PairsTheDimensionsFromTheOutsideIn) {
    EXPECT_EQ(slem_groups(std::vector<std::size_t>{5, 2, 4, 3, 6}),
              (std::vector<DimensionSet>{{0, 1}, {2, 3}, {4}}));
    EXPECT_EQ(slem_groups(std::vector<std::size_t>{2, 2, 2, 2}), (std::vector<DimensionSet>{{0, 3}, {1, 2}}));
}

TEST(Slem, PursuitRecoversAWordOfEachGroup) {
    Random random(4);
    const Matrix<double> words = random_words(120, random);
    const std::vector<std::size_t> starts{0, 50, 60, 120};
    for (int trial = 0; trial < 20; ++trial) {
        const std::vector<std::size_t> sent{random.below(50), random.below(10), random.below(60)};
        std::vector<double> signal(119);
        for (std::size_t g = 0; g < 3; ++g)
            add_scaled(signal, g == 1 ? -1 : 1, words.row(starts[g] + sent[g]));
        EXPECT_EQ(pursue_words(signal, words, starts), sent);
    }
}

TEST(Slem, RecoveryMeetsTheConditionsOfItsOptimum) {
    Random random(4);
    const Matrix<double> words = random_words(6, random);
    const Matrix<double> v = matrix_of<double>({{1, 0, 0, 0, 1, 0}, {0, 0, 1, 1, 0, 0}});
    const Matrix<double> f =
        multiply(matrix_of<double>({{0.2, 0.7, 0, 0, 1, 0}, {0, 0, 1, 0.98, 0, 0}}), words);
    const Matrix<double> w = recover_near(v, words, f, 0.1);
    Matrix<double> misfit = multiply(w, words);
    add_scaled(misfit, -1, f);
    const Matrix<double> slope = multiply(misfit, transposed(words));
    for (std::size_t at = 0; at < 12; ++at) {
        const double moved = w.values()[at] - v.values()[at];
        EXPECT_NEAR(slope.values()[at], moved == 0 ? 0 : -std::copysign(0.1, moved),
                    moved == 0 ? 0.11 : 0.01);
    }
    EXPECT_NE(row_range(w, 0, 1), row_range(v, 0, 1));
    EXPECT_EQ(row_range(w, 1, 1), row_range(v, 1, 1));
}

TEST_F(KernelMethod, SlemWithoutRecoveryIsARegressionWithABias) {
    const JointLabels joint = joint_labels(y_, {0, 1});
    Random random(0);
    const Matrix<double> words = random_words(joint.classes.size(), random);
    const Matrix<double> z =
        words.select_rows(std::vector<std::size_t>(joint.labels.begin(), joint.labels.end()));
    // A large constant in the kernel frees the bias.
    const auto mixed = [&](Matrix<double> kernel, const Features& rows) {
        add_scaled(kernel, 1, multiply(rows, transposed(*x_.dense())));
        for (double& value : kernel.values()) value = value / 2 + 1e6;
        return kernel;
    };
    const Matrix<double> signals = multiply(mixed(to_test_, test_), solve_shifted(mixed(gram_, x_), 0.5, z));
    const Matrix<ClassId> classes =
        make_method("SLEM", {{"gamma1", "0"}})->fit(x_, y_)->predict(test_).classes;
    for (std::size_t i = 0; i < test_.rows(); ++i) {
        const std::size_t chosen =
            pursue_words(signals.row(i), words, std::vector<std::size_t>{0, words.rows()})[0];
        EXPECT_TRUE(std::ranges::equal(classes.row(i), joint.classes.tuples.row(chosen))) << i;
    }
}

}  // namespace
}  // namespace mdcbench::testing
