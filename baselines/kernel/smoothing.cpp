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
#include "core/table/folds.hpp"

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

/// Roughly the inverse of E E' + lambda I. Neighbours that nearly lie in a plane give a row of E huge
/// weights, and such rows of one place nearly depend on each other. So the longest rows are solved for
/// exactly, and the others by their diagonal.
ColumnMap smoothing_preconditioner(const Features& errors, double lambda) {
    constexpr double long_square = 30;
    constexpr std::size_t most_long_rows = 12'000;
    const std::vector<double> norms = squared_norms(errors);
    std::vector<std::size_t> longest = all_rows(norms.size());
    std::erase_if(longest, [&](std::size_t i) { return norms[i] < long_square; });
    std::ranges::stable_sort(longest, std::greater(), [&](std::size_t i) { return norms[i]; });
    longest.resize(std::min(longest.size(), most_long_rows));
    const ColumnMap of_longest = longest.empty()
                                     ? ColumnMap(std::identity())
                                     : ColumnMap(shifted_gram_inverse(errors.select_rows(longest), lambda));
    return [=](Matrix<double> r) {
        const Matrix<double> solved = of_longest(r.select_rows(longest));
        for (std::size_t i = 0; i < r.rows(); ++i) {
            const double factor = 1 / (norms[i] + lambda);
            for (double& value : r.row(i)) value *= factor;
        }
        for (std::size_t at = 0; at < longest.size(); ++at)
            std::ranges::copy(solved.row(at), r.row(longest[at]).begin());
        return r;
    };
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
    // With E = I - S, F = Z - E'U for the U with (E E' + lambda I) U = E Z.
    const Features columns(sparse_columns(errors));
    const auto times = [&](const Matrix<double>& u) {
        Matrix<double> image = multiply(errors, multiply(columns, u));
        add_scaled(image, lambda, u);
        return image;
    };
    const ColumnSolutions solutions = conjugate_gradients(
        times, multiply(errors, z),
        {.tolerance = 1e-10, .max_steps = 20000, .preconditioner = smoothing_preconditioner(errors, lambda)});
    if (!solutions.converged)
        warn_not_converged(context, "smoothing the targets stopped at its limit of steps", "raise lambda");
    Matrix<double> f = z;
    add_scaled(f, -1, multiply(columns, solutions.x));
    return f;
}

}  // namespace mdcbench
