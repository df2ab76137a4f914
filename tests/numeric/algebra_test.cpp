#include <cmath>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/sparse.hpp"
#include "core/numeric/vectors.hpp"
#include "tests/numeric/instruction_sets.hpp"

namespace mdcbench::testing {
namespace {

Matrix<double> random_matrix(Random& random, std::size_t rows, std::size_t cols) {
    Matrix<double> matrix(rows, cols);
    for (double& value : matrix.values()) value = random.below(3) == 0 ? 0 : random.uniform() - 0.5;
    return matrix;
}

Matrix<double> naive_product(const Matrix<double>& a, const Matrix<double>& b) {
    Matrix<double> c(a.rows(), b.cols());
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < b.cols(); ++j) {
            for (std::size_t k = 0; k < a.cols(); ++k) c(i, j) += a(i, k) * b(k, j);
        }
    }
    return c;
}

void expect_close(const Matrix<double>& actual, const Matrix<double>& expected) {
    ASSERT_EQ(actual.rows(), expected.rows());
    ASSERT_EQ(actual.cols(), expected.cols());
    for (std::size_t at = 0; at < actual.values().size(); ++at) {
        ASSERT_NEAR(actual.values()[at], expected.values()[at], 1e-11);
    }
}

Matrix<double> positive_definite(Random& random, std::size_t size) {
    const Matrix<double> root = random_matrix(random, size, size);
    Matrix<double> a = naive_product(root, transposed(root));
    for (std::size_t i = 0; i < size; ++i) a(i, i) += 1;
    return a;
}

TEST(Random, StartsWithTheKnownSplitMix64Output) {
    EXPECT_EQ(Random(0).next(), 0xe220a8397b1dcdafU);
}

TEST(Products, EqualTheNaiveLoopOnAnyShape) {
    on_every_instruction_set([] {
        Random random(1);
        for (int trial = 0; trial < 24; ++trial) {
            const Matrix<double> a =
                random_matrix(random, random.below(110), random.below(trial < 4 ? 400 : 20));
            const Matrix<double> b = random_matrix(random, a.cols(), random.below(trial % 3 == 0 ? 80 : 14));
            const Matrix<double> expected = naive_product(a, b);
            expect_close(multiply(a, b), expected);
            expect_close(multiply(to_sparse(Features(a)), b), expected);
            expect_close(multiply_transposed(transposed(a), b), expected);
            expect_close(multiply_transposed(to_sparse(Features(transposed(a))), b), expected);
        }
    });
}

TEST(VectorKernels, GiveTheBitsOfThePlainLoops) {
    Random random(5);
    const std::vector<double> factors{0.3, -1.7, 2.9};
    for (std::size_t size = 1; size < 80; size += 3) {
        const Matrix<double> rows = random_matrix(random, 4, size);
        const std::vector<const double*> others{&rows(0, 0), &rows(1, 0), &rows(2, 0)};
        std::vector<double> products;
        std::vector<double> sum(rows.row(3).begin(), rows.row(3).end());
        for (std::size_t k = 0; k < others.size(); ++k) {
            products.push_back(dot(rows.row(3), rows.row(k)));
            add_scaled(sum, factors[k], rows.row(k));
        }
        const std::vector<double> triangle = Cholesky::of(positive_definite(random, size)).value().triangle();
        std::vector<double> solved = sum;
        kernels().substitute(triangle.data(), solved);
        on_every_instruction_set([&] {
            std::vector<double> found(others.size());
            kernels().dots(rows.row(3), others, found.data());
            EXPECT_EQ(found, products);
            found.assign(rows.row(3).begin(), rows.row(3).end());
            kernels().add_multiples(found, factors.data(), others);
            EXPECT_EQ(found, sum);
            kernels().substitute(triangle.data(), found);
            EXPECT_EQ(found, solved);
        });
    }
}

TEST(Cholesky, SolvesAndInverts) {
    Random random(2);
    for (const std::size_t size : {1U, 5U, 40U}) {
        const Matrix<double> a = positive_definite(random, size);
        const Matrix<double> b = random_matrix(random, size, 3);
        const Cholesky factor = Cholesky::of(a).value();
        expect_close(naive_product(a, factor.solve(b)), b);

        const std::size_t corner = (size + 1) / 2;
        std::vector<double> last(size);
        last.back() = 1;
        kernels().substitute(factor.triangle().data(), last);
        for (std::size_t i = 0; i < corner; ++i) {
            EXPECT_NEAR(factor.trailing_inverse(corner)(i, corner - 1), last[size - corner + i], 1e-12);
        }
    }
}

TEST(Cholesky, RefusesWhatIsNotPositiveDefinite) {
    EXPECT_FALSE(Cholesky::of(Matrix<double>::from_values(2, 2, {1, 2, 2, 1})));
    EXPECT_FALSE(Cholesky::of(Matrix<double>(1, 1, std::nan(""))));
}

TEST(SymmetricEigen, RebuildsTheMatrix) {
    Random random(3);
    const Matrix<double> a = positive_definite(random, 12);
    const SymmetricEigen eigen = symmetric_eigen(a);
    Matrix<double> scaled = eigen.vectors;
    for (std::size_t at = 0; at < 144; ++at) scaled.values()[at] *= eigen.values[at % 12];
    expect_close(naive_product(scaled, transposed(eigen.vectors)), a);
    EXPECT_LT(eigen.values.front(), eigen.values.back());
}

}  // namespace
}  // namespace mdcbench::testing
