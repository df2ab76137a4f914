#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/numeric/linear_algebra.hpp"
#include "core/table/splitter.hpp"
#include "mdcbench/features.hpp"

namespace mdcbench {

/// Ridge regression for many outputs and penalties, from one factorisation. For a basis B, n x m, and a
/// positive definite P, it minimises
///     |Y - 1 b' - B W|^2 + penalty tr(W' P W),
/// where a row's squared error is multiplied by its weight, if the rows have any.
/// With P = L L', it makes the Gram matrix of the centred B L^-T tridiagonal, after which a penalty costs
/// O(m) a row. The whole costs O(n m^2 + m^3), and B is never held whole.
class RidgePath {
public:
    /// Gives the listed rows of B.
    using Basis = std::function<Features(std::span<const std::size_t>)>;

    /// y: n x l. An empty `metric` stands for P = I.
    RidgePath(Basis basis, std::size_t width, const Matrix<double>& metric, Matrix<double> y,
              std::span<const double> row_weights = {});

    /// For each penalty, n x l: exactly what a fit without the row's unit would give the row. Without
    /// `units`, each row is one.
    [[nodiscard]] std::vector<Matrix<double>> out_of_fold(std::span<const double> penalties,
                                                          const RowLists& units) const;
    /// (m + 1) x l: W, and then b.
    [[nodiscard]] Matrix<double> weights(double penalty) const;

private:
    /// Multiplies the listed rows, which `values` holds, by this power of their weights.
    void weigh(Matrix<double>& values, std::span<const std::size_t> rows, double power) const;

    Basis basis_;
    Matrix<double> y_;
    std::vector<double> row_weights_;
    double total_weight_;
    std::vector<double> basis_means_;
    std::vector<double> y_means_;
    Tridiagonal gram_;        // its basis takes a centred row of B to the coordinates of T
    Matrix<double> moments_;  // m x l: those coordinates' products with Y
};

}  // namespace mdcbench
