#include "core/numeric/linear_algebra.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/SparseCholesky>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {
namespace {

// Eigen's column-major view of a row-major matrix is its transpose: our lower triangle is its upper one.
Eigen::Map<Eigen::MatrixXd> transposed_view(Matrix<double>& a) {
    return {a.values().data(), static_cast<Eigen::Index>(a.cols()), static_cast<Eigen::Index>(a.rows())};
}

Eigen::Map<const Eigen::MatrixXd> transposed_view(const Matrix<double>& a) {
    return {a.values().data(), static_cast<Eigen::Index>(a.cols()), static_cast<Eigen::Index>(a.rows())};
}

Eigen::Map<Eigen::VectorXd> vector_view(std::vector<double>& v) {
    return {v.data(), static_cast<Eigen::Index>(v.size())};
}

Eigen::Map<const Eigen::VectorXd> vector_view(std::span<const double> v) {
    return {v.data(), static_cast<Eigen::Index>(v.size())};
}

/// Replaces the matrix by (U'U)^-1 times it, for an upper triangular U.
void solve_on_the_right(const Eigen::Ref<const Eigen::MatrixXd>& upper, Matrix<double>& matrix) {
    Eigen::Map<Eigen::MatrixXd> b = transposed_view(matrix);
    upper.triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(b);
    upper.transpose().triangularView<Eigen::Lower>().solveInPlace<Eigen::OnTheRight>(b);
}

}  // namespace

double finite_or_throw(double value) {
    if (std::isfinite(value)) return value;
    throw std::runtime_error("the fit overflowed; scale the features or use less extreme parameters");
}

void add_scaled(Matrix<double>& a, double factor, const Matrix<double>& b) {
    transposed_view(a) += factor * transposed_view(b);
}

void add_scaled_columns(Matrix<double>& a, std::span<const double> factors, const Matrix<double>& b) {
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < factors.size(); ++j) a(i, j) += factors[j] * b(i, j);
    }
}

void scale(Matrix<double>& a, double factor) {
    transposed_view(a) *= factor;
}

void add_to_diagonal(Matrix<double>& a, double value) {
    transposed_view(a).diagonal().array() += value;
}

void add_to_rows(Matrix<double>& a, double factor, std::span<const double> row) {
    transposed_view(a).colwise() += factor * vector_view(row);
}

Matrix<double> row_range(const Matrix<double>& a, std::size_t first, std::size_t count) {
    const std::span<const double> values = a.values().subspan(first * a.cols(), count * a.cols());
    return Matrix<double>::from_values(count, a.cols(), {values.begin(), values.end()});
}

double largest_change(const Matrix<double>& a, const Matrix<double>& b) {
    return a.empty() ? 0 : (transposed_view(a) - transposed_view(b)).cwiseAbs().maxCoeff();
}

double inner_product(const Matrix<double>& a, const Matrix<double>& b) {
    return dot(a.values(), b.values());
}

std::vector<double> column_sums(const Matrix<double>& a) {
    std::vector<double> sums(a.cols());
    for (std::size_t i = 0; i < a.rows(); ++i) vector_view(sums) += vector_view(a.row(i));
    return sums;
}

std::vector<double> column_products(const Matrix<double>& a, const Matrix<double>& b) {
    std::vector<double> sums(a.cols());
    for (std::size_t i = 0; i < a.rows(); ++i)
        vector_view(sums) += vector_view(a.row(i)).cwiseProduct(vector_view(b.row(i)));
    return sums;
}

std::optional<Cholesky> Cholesky::of(Matrix<double> a) {
    if (a.rows() != a.cols()) throw std::invalid_argument("only a square matrix has a Cholesky factor");
    Eigen::Map<Eigen::MatrixXd> view = transposed_view(a);
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>, Eigen::Upper> in_place(view);
    if (in_place.info() != Eigen::Success || !std::isfinite(view.trace())) return std::nullopt;
    return Cholesky(std::move(a));
}

std::vector<double> Cholesky::triangle() const {
    std::vector<double> rows;
    rows.reserve(factor_.rows() * (factor_.rows() + 1) / 2);
    for (std::size_t i = 0; i < factor_.rows(); ++i)
        rows.insert(rows.end(), &factor_(i, 0), &factor_(i, i) + 1);
    return rows;
}

Matrix<double> Cholesky::solve(Matrix<double> b) const {
    if (b.rows() != factor_.rows())
        throw std::invalid_argument("the right side has the wrong number of rows");
    if (!b.empty()) solve_on_the_right(transposed_view(factor_), b);
    return b;
}

Matrix<double> Cholesky::trailing_inverse(std::size_t size) const {
    Matrix<double> inverse(size, size);
    for (std::size_t i = 0; i < size; ++i) inverse(i, i) = 1;
    const auto n = static_cast<Eigen::Index>(size);
    if (size > 0) solve_on_the_right(transposed_view(factor_).bottomRightCorner(n, n), inverse);
    return inverse;
}

Matrix<double> Cholesky::inverse_factor() const {
    Matrix<double> inverse(factor_.rows(), factor_.rows());
    add_to_diagonal(inverse, 1);
    Eigen::Map<Eigen::MatrixXd> view = transposed_view(inverse);
    const Eigen::Ref<const Eigen::MatrixXd> upper = transposed_view(factor_);
    upper.triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(view);
    return inverse;
}

std::function<Matrix<double>(Matrix<double>)> shifted_gram_inverse(const Features& a, double shift) {
    using Sparse = Eigen::SparseMatrix<double>;
    std::vector<Eigen::Triplet<double>> entries;
    for (std::size_t i = 0; i < a.rows(); ++i) {
        a.for_each_nonzero(i, [&](std::size_t j, double value) {
            entries.emplace_back(static_cast<int>(i), static_cast<int>(j), value);
        });
    }
    Sparse rows(static_cast<Eigen::Index>(a.rows()), static_cast<Eigen::Index>(a.cols()));
    rows.setFromTriplets(entries.begin(), entries.end());
    const auto factor = std::make_shared<Eigen::SimplicialLDLT<Sparse>>();
    factor->setShift(shift, 1 + 1e-13);  // so that round-off makes no pivot negative
    factor->compute(rows * Sparse(rows.transpose()));
    return [factor](Matrix<double> b) {
        b = transposed(b);
        Eigen::Map<Eigen::MatrixXd> columns = transposed_view(b);
        columns = factor->solve(Eigen::MatrixXd(columns));
        return transposed(b);
    };
}

SymmetricEigen symmetric_eigen(const Matrix<double>& a) {
    if (a.rows() != a.cols()) throw std::invalid_argument("only a square matrix has eigenvalues");
    if (a.empty()) return {};
    const Eigen::MatrixXd symmetric = (transposed_view(a) + transposed_view(a).transpose()) / 2;
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
    if (solver.info() != Eigen::Success || !symmetric.allFinite()) {
        throw std::runtime_error(
            "an eigendecomposition failed; check the data and parameters for extreme values");
    }
    SymmetricEigen result{{solver.eigenvalues().begin(), solver.eigenvalues().end()}, {a.rows(), a.rows()}};
    transposed_view(result.vectors) = solver.eigenvectors().transpose();
    return result;
}

Tridiagonal tridiagonalised(const Matrix<double>& a) {
    const Eigen::Tridiagonalization<Eigen::MatrixXd> solver(transposed_view(a));
    const Eigen::VectorXd diagonal = solver.diagonal();
    const Eigen::VectorXd beside = solver.subDiagonal();
    Tridiagonal result{
        {diagonal.begin(), diagonal.end()}, {beside.begin(), beside.end()}, {a.rows(), a.rows()}};
    transposed_view(result.basis) = Eigen::MatrixXd(solver.matrixQ()).transpose();
    return result;
}

Matrix<double> map_eigenvalues(const SymmetricEigen& eigen, const std::function<double(double)>& function) {
    std::vector<double> values = mapped(eigen.values, std::cref(function));
    Matrix<double> scaled(eigen.vectors.cols(), eigen.vectors.rows());
    transposed_view(scaled) = transposed_view(eigen.vectors).transpose() * vector_view(values).asDiagonal();
    return multiply(eigen.vectors, scaled);
}

}  // namespace mdcbench
