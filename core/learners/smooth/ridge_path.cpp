#include "core/learners/smooth/ridge_path.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t rows_at_once = 512;

/// The Cholesky factor of `a`, which is positive semidefinite, plus this share of its mean diagonal.
Cholesky factor_with_jitter(Matrix<double> a, double share) {
    double trace = 1;
    for (std::size_t i = 0; i < a.rows(); ++i) trace += a(i, i);
    add_to_diagonal(a, share * trace / static_cast<double>(a.rows()));
    std::optional<Cholesky> factor = Cholesky::of(std::move(a));
    if (!factor) throw std::runtime_error("a ridge regression lost its precision; scale the features");
    return std::move(*factor);
}

/// T + penalty I = F F', with a lower bidiagonal F.
class Bidiagonal {
public:
    Bidiagonal(const Tridiagonal& t, double penalty) {
        double below = 0;
        for (std::size_t i = 0; i < t.diagonal.size(); ++i) {
            left_.push_back(below);
            inverse_.push_back(1 / std::sqrt(std::max(t.diagonal[i] + penalty - below * below, penalty)));
            if (i < t.beside.size()) below = t.beside[i] * inverse_.back();
        }
    }

    /// F^-1 b, and below it a row of zeros.
    [[nodiscard]] Matrix<double> forward(const Matrix<double>& b) const {
        Matrix<double> result(b.rows() + 1, b.cols());
        for (std::size_t i = 0; i < b.rows(); ++i) {
            const std::span<const double> above = result.row(i > 0 ? i - 1 : b.rows());
            for (std::size_t c = 0; c < b.cols(); ++c)
                result(i, c) = (b(i, c) - left_[i] * above[c]) * inverse_[i];
        }
        return result;
    }

    /// (F F')^-1 b.
    [[nodiscard]] Matrix<double> solve(const Matrix<double>& b) const {
        Matrix<double> result = forward(b);
        for (std::size_t i = b.rows(); i-- > 0;) {
            if (i + 1 < b.rows()) add_scaled(result.row(i), -left_[i + 1], result.row(i + 1));
            for (double& value : result.row(i)) value *= inverse_[i];
        }
        return row_range(result, 0, b.rows());
    }

private:
    std::vector<double> left_;     // of the diagonal
    std::vector<double> inverse_;  // of the diagonal
};

/// (I - V V')^-1 residuals, where V V' is a unit's block of the hat matrix; by the smaller of V's two sides.
Matrix<double> out_of_fold_residuals(const Matrix<double>& v, Matrix<double> residuals) {
    const bool by_rows = v.rows() <= v.cols();
    Matrix<double> rest = by_rows ? multiply(v, transposed(v)) : multiply_transposed(v, v);
    scale(rest, -1);
    add_to_diagonal(rest, 1);
    const Cholesky factor = factor_with_jitter(std::move(rest), 1e-9);
    if (by_rows) return factor.solve(std::move(residuals));
    add_scaled(residuals, 1, multiply(v, factor.solve(multiply_transposed(v, residuals))));
    return residuals;
}

/// Whole units, one after another.
struct Chunk {
    std::vector<std::size_t> rows;
    std::vector<std::size_t> sizes;  // of the units; empty if each row is one
};

std::vector<Chunk> chunks_of(std::size_t rows, const RowLists& units) {
    std::vector<Chunk> chunks;
    const auto open = [&]() -> Chunk& {
        return chunks.empty() || chunks.back().rows.size() >= rows_at_once ? chunks.emplace_back()
                                                                           : chunks.back();
    };
    for (std::size_t i = 0; units.empty() && i < rows; ++i) open().rows.push_back(i);
    for (const std::vector<std::size_t>& unit : units) {
        Chunk& chunk = open();
        chunk.rows.insert(chunk.rows.end(), unit.begin(), unit.end());
        chunk.sizes.push_back(unit.size());
    }
    return chunks;
}

/// Turns a chunk's residuals into out-of-fold ones. The hat matrix is vt' vt.
void hold_out(const Chunk& chunk, const Matrix<double>& vt, Matrix<double>& residuals) {
    if (chunk.sizes.empty()) {
        const std::vector<double> leverages = column_products(vt, vt);
        for (std::size_t i = 0; i < residuals.rows(); ++i) {
            for (double& residual : residuals.row(i)) residual /= std::max(1 - leverages[i], 1e-9);
        }
        return;
    }
    const Matrix<double> v = transposed(vt);
    std::size_t first = 0;
    for (const std::size_t size : chunk.sizes) {
        const Matrix<double> own =
            out_of_fold_residuals(row_range(v, first, size), row_range(residuals, first, size));
        std::ranges::copy(own.values(), residuals.row(first).data());
        first += size;
    }
}

Matrix<double> as_row(const std::vector<double>& values) {
    return Matrix<double>::from_values(1, values.size(), values);
}

}  // namespace

RidgePath::RidgePath(Basis basis, std::size_t width, const Matrix<double>& metric, Matrix<double> y,
                     std::span<const double> row_weights)
    : basis_(std::move(basis)),
      y_(std::move(y)),
      row_weights_(row_weights.begin(), row_weights.end()),
      total_weight_(row_weights.empty() ? static_cast<double>(y_.rows())
                                        : std::accumulate(row_weights.begin(), row_weights.end(), 0.0)),
      basis_means_(width),
      y_means_(y_.cols()) {
    for (std::size_t i = 0; i < y_.rows(); ++i)
        add_scaled(y_means_, row_weights.empty() ? 1 : row_weights[i], y_.row(i));
    for (double& mean : y_means_) mean /= total_weight_;
    add_to_rows(y_, -1, y_means_);
    Matrix<double> gram(width, width);
    Matrix<double> moments(width, y_.cols());
    for (const Chunk& chunk : chunks_of(y_.rows(), {})) {
        const Features part = basis_(chunk.rows);
        Matrix<double> dense = part.to_dense();
        Matrix<double> outputs = y_.select_rows(chunk.rows);
        weigh(dense, chunk.rows, 1);
        weigh(outputs, chunk.rows, 1);
        add_scaled(gram, 1, multiply_transposed(part, dense));
        add_scaled(moments, 1, multiply_transposed(part, outputs));
        add_scaled(basis_means_, 1 / total_weight_, column_sums(dense));
    }
    for (std::size_t a = 0; a < width; ++a)
        add_scaled(gram.row(a), -total_weight_ * basis_means_[a], basis_means_);
    if (metric.empty()) {
        gram_ = tridiagonalised(gram);
    } else {
        const Matrix<double> whitening = transposed(factor_with_jitter(metric, 1e-6).inverse_factor());
        gram_ = tridiagonalised(multiply_transposed(whitening, multiply(gram, whitening)));
        gram_.basis = multiply(whitening, gram_.basis);
    }
    moments_ = multiply_transposed(gram_.basis, moments);
}

std::vector<Matrix<double>> RidgePath::out_of_fold(std::span<const double> penalties,
                                                   const RowLists& units) const {
    std::vector<Matrix<double>> values(penalties.size(), y_);
    const Matrix<double> centre = multiply(as_row(basis_means_), gram_.basis);
    const std::vector<Chunk> chunks = chunks_of(y_.rows(), units);
    parallel_for(chunks.size(), [&](std::size_t c) {
        const std::vector<std::size_t>& rows = chunks[c].rows;
        Matrix<double> coordinates = multiply(basis_(rows), gram_.basis);
        add_to_rows(coordinates, -1, centre.values());
        coordinates = transposed(coordinates);
        for (std::size_t p = 0; p < penalties.size(); ++p) {
            const Bidiagonal factor(gram_, penalties[p]);
            Matrix<double> vt = factor.forward(coordinates);
            // The last row is the intercept's.
            std::ranges::fill(vt.row(coordinates.rows()), 1 / std::sqrt(total_weight_));
            Matrix<double> residuals = y_.select_rows(rows);
            add_scaled(residuals, -1, transposed(multiply_transposed(factor.forward(moments_), vt)));
            // Rows times the roots of their weights make it a problem without weights.
            for (std::size_t i = 0; !row_weights_.empty() && i < rows.size(); ++i) {
                const double root = std::sqrt(row_weights_[rows[i]]);
                for (std::size_t a = 0; a < vt.rows(); ++a) vt(a, i) *= root;
            }
            weigh(residuals, rows, 0.5);
            hold_out(chunks[c], vt, residuals);
            weigh(residuals, rows, -0.5);
            add_to_rows(residuals, -1, y_means_);
            for (std::size_t i = 0; i < rows.size(); ++i)
                add_scaled(values[p].row(rows[i]), -1, residuals.row(i));
        }
    });
    return values;
}

void RidgePath::weigh(Matrix<double>& values, std::span<const std::size_t> rows, double power) const {
    for (std::size_t i = 0; !row_weights_.empty() && i < rows.size(); ++i) {
        const double factor = std::pow(row_weights_[rows[i]], power);
        for (double& value : values.row(i)) value *= factor;
    }
}

Matrix<double> RidgePath::weights(double penalty) const {
    const Matrix<double> slopes = multiply(gram_.basis, Bidiagonal(gram_, penalty).solve(moments_));
    std::vector<double> values(slopes.values().begin(), slopes.values().end());
    extend(values, y_means_);
    add_scaled(std::span(values).last(y_.cols()), -1, multiply(as_row(basis_means_), slopes).values());
    return Matrix<double>::from_values(slopes.rows() + 1, y_.cols(), std::move(values));
}

}  // namespace mdcbench
