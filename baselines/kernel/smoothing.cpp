#include "baselines/kernel/smoothing.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/numeric/conjugate_gradients.hpp"
#include "core/numeric/convergence.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// I - S.
Features reconstruction_errors(const Features& x, const NeighbourLists& neighbours) {
    constexpr std::size_t rows_per_task = 64;
    const std::size_t entries = neighbours.cols() + 1;
    SparseRows errors{.cols = x.rows(),
                      .columns = std::vector<std::uint32_t>(x.rows() * entries),
                      .values = std::vector<double>(x.rows() * entries)};
    for (std::size_t i = 1; i <= x.rows(); ++i) errors.starts.push_back(i * entries);
    parallel_chunks(x.rows(), rows_per_task, [&](std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i) {
            const std::vector<std::size_t> near(neighbours.row(i).begin(), neighbours.row(i).end());
            Matrix<double> differences = x.select_rows(near).to_dense();
            add_to_rows(differences, -1, x.select_rows({&i, 1}).to_dense().values());
            const std::vector<double> weights = reconstruction_weights(differences);

            std::vector<std::pair<std::size_t, double>> row{{i, 1}};
            for (std::size_t n = 0; n < near.size(); ++n)
                row.emplace_back(near[n], -finite_or_throw(weights[n]));
            std::ranges::sort(row);
            for (std::size_t e = 0; e < entries; ++e) {
                errors.columns[i * entries + e] = static_cast<std::uint32_t>(row[e].first);
                errors.values[i * entries + e] = row[e].second;
            }
        }
    });
    return Features(std::move(errors));
}

}  // namespace

std::vector<double> reconstruction_weights(const Matrix<double>& differences) {
    const std::size_t k = differences.rows();
    const Matrix<double> gram = multiply(differences, transposed(differences));
    std::vector<double> weights(k);
    for (std::size_t n = 0; n < k; ++n) weights[n] = gram(n, n) == 0 ? 1 : 0;
    if (k > 0 && std::ranges::count(weights, 1) == 0) {
        const SymmetricEigen eigen = symmetric_eigen(gram);
        const double least =
            static_cast<double>(k) * std::numeric_limits<double>::epsilon() * eigen.values.back();
        weights =
            column_sums(map_eigenvalues(eigen, [&](double value) { return value > least ? 1 / value : 0; }));
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    double size = 0;
    for (const double weight : weights) size += std::abs(weight);
    // A row amid its neighbours has P 1 = 0, of which round-off leaves a trace.
    const double trace = k > 0 && gram(0, 0) > 0 ? 1e-12 * std::max(size, 1 / gram(0, 0)) : 0;
    for (double& weight : weights) weight = sum > trace ? weight / sum : 1 / static_cast<double>(k);
    return weights;
}

Matrix<double> smoothed(const Matrix<double>& z, const Features& x, const NeighbourLists& neighbours,
                        double lambda, Context& context) {
    const Features errors = reconstruction_errors(x, neighbours);
    // With E = I - S, F = Z - E'U for the U with (E E' + lambda I) U = E Z. Neighbours that nearly lie in a
    // plane give a row of E huge weights, and in this form the diagonal accounts for that.
    const std::vector<double> norms = squared_norms(errors);
    const Features columns(sparse_columns(errors));
    const auto times = [&](const Matrix<double>& u) {
        Matrix<double> image = multiply(errors, multiply(columns, u));
        add_scaled(image, lambda, u);
        return image;
    };
    const auto by_diagonal = [&](Matrix<double> r) {
        for (std::size_t i = 0; i < r.rows(); ++i) {
            const double factor = 1 / (norms[i] + lambda);
            for (double& value : r.row(i)) value *= factor;
        }
        return r;
    };
    const ColumnSolutions solutions = conjugate_gradients(
        times, multiply(errors, z), {.tolerance = 1e-10, .max_steps = 20000, .preconditioner = by_diagonal});
    if (!solutions.converged)
        warn_not_converged(context, "smoothing the targets stopped at its limit of steps", "raise lambda");
    Matrix<double> f = z;
    add_scaled(f, -1, multiply(columns, solutions.x));
    return f;
}

}  // namespace mdcbench
