#include "core/numeric/products.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/numeric/aligned.hpp"
#include "core/numeric/kernels/kernels.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

// Blocks of this many rows and terms keep the right side's panel in the first-level cache.
constexpr std::size_t block_rows = 96;
constexpr std::size_t block_depth = 192;
constexpr std::size_t multiplications_per_task = std::size_t{1} << 21U;

/// A matrix with its rows padded to whole vectors. It has room for one row at least, since the kernels
/// step along the first even if they read none.
class Padded {
public:
    Padded(std::size_t rows, std::size_t cols)
        : cols_(cols),
          width_(product_kernels<double>().padded(cols)),
          values_(std::max<std::size_t>(rows, 1) * width_) {}
    explicit Padded(const Matrix<double>& from) : Padded(from.rows(), from.cols()) {
        for (std::size_t i = 0; i < from.rows(); ++i) std::copy_n(from.row(i).data(), cols_, at(i).data);
    }

    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] Rows<double> at(std::size_t row) { return {values_.data() + row * width_, width_}; }
    [[nodiscard]] Rows<const double> at(std::size_t row) const {
        return {values_.data() + row * width_, width_};
    }

    void copy_to(Matrix<double>& to, std::size_t first_row, std::size_t rows) const {
        for (std::size_t i = 0; i < rows; ++i) std::copy_n(at(i).data, cols_, to.row(first_row + i).data());
    }

private:
    std::size_t cols_;
    std::size_t width_;
    AlignedVector<double> values_;
};

void require_match(std::size_t left, std::size_t right) {
    if (left != right) throw std::invalid_argument("the shapes of a matrix product do not match");
}

/// Fills a result block by block: add(block, first, count) adds to `count` rows from `first` on.
template <typename Add>
Matrix<double> by_row_chunks(std::size_t rows, std::size_t cols, std::size_t terms_per_row, const Add& add) {
    Matrix<double> result(rows, cols);
    const std::size_t blocks = 1 + multiplications_per_task / (1 + block_rows * terms_per_row * cols);
    parallel_chunks(rows, blocks * block_rows, [&](std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; i += block_rows) {
            const std::size_t count = std::min(block_rows, last - i);
            Padded block(count, cols);
            add(block, i, count);
            block.copy_to(result, i, count);
        }
    });
    return result;
}

Matrix<double> dense_product(Strided<double> a, std::size_t rows, const Matrix<double>& b) {
    const Padded right(b);
    return by_row_chunks(rows, b.cols(), b.rows(), [&](Padded& block, std::size_t first, std::size_t count) {
        for (std::size_t k = 0; k < b.rows(); k += block_depth) {
            const Strided<double> left{a.data + first * a.row_stride + k * a.column_stride, a.row_stride,
                                       a.column_stride};
            product_kernels<double>().dense(block.at(0), left, right.at(k), count,
                                            std::min(block_depth, b.rows() - k), right.width());
        }
    });
}

SparseView<double> view(const SparseRows& a, std::size_t first, std::size_t count) {
    return {a.starts.data() + first, a.columns.data(), a.values.data(), count};
}

}  // namespace

Matrix<double> multiply(const Matrix<double>& a, const Matrix<double>& b) {
    require_match(a.cols(), b.rows());
    return dense_product({a.values().data(), a.cols(), 1}, a.rows(), b);
}

Matrix<double> multiply(const Features& a, const Matrix<double>& b) {
    const SparseRows* sparse = a.sparse();
    if (sparse == nullptr) return multiply(*a.dense(), b);
    require_match(a.cols(), b.rows());
    const Padded right(b);
    return by_row_chunks(a.rows(), b.cols(), sparse->values.size() / (a.rows() + 1),
                         [&](Padded& block, std::size_t first, std::size_t count) {
                             product_kernels<double>().sparse(block.at(0), view(*sparse, first, count),
                                                              right.at(0), right.width());
                         });
}

Matrix<double> multiply_transposed(const Matrix<double>& a, const Matrix<double>& b) {
    require_match(a.rows(), b.rows());
    return dense_product({a.values().data(), 1, a.cols()}, a.cols(), b);
}

Matrix<double> multiply_transposed(const Features& a, const Matrix<double>& b) {
    const SparseRows* sparse = a.sparse();
    if (sparse == nullptr) return multiply_transposed(*a.dense(), b);
    require_match(a.rows(), b.rows());
    const Padded right(b);
    Padded sums(a.cols(), b.cols());
    product_kernels<double>().sparse_transposed(sums.at(0), view(*sparse, 0, a.rows()), right.at(0),
                                                right.width());
    Matrix<double> result(a.cols(), b.cols());
    sums.copy_to(result, 0, a.cols());
    return result;
}

Matrix<double> transposed(const Matrix<double>& a) {
    Matrix<double> result(a.cols(), a.rows());
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < a.cols(); ++j) result(j, i) = a(i, j);
    }
    return result;
}

std::vector<double> squared_norms(const Features& x) {
    std::vector<double> norms(x.rows());
    for (std::size_t i = 0; i < x.rows(); ++i)
        x.for_each_nonzero(i, [&](std::size_t, double value) { norms[i] += value * value; });
    return norms;
}

Matrix<double> row_products(const Features& a, const Features& b) {
    return multiply(a, transposed(b.to_dense()));
}

Matrix<double> squared_distances(const Features& a, const Features& b) {
    constexpr double round_off = 1e-14;
    const std::vector<double> left = squared_norms(a);
    const std::vector<double> right = squared_norms(b);
    Matrix<double> squares = row_products(a, b);
    for (std::size_t i = 0; i < left.size(); ++i) {
        for (std::size_t r = 0; r < right.size(); ++r) {
            const double norms = left[i] + right[r];
            const double square = norms - 2 * squares(i, r);
            squares(i, r) = square < round_off * norms ? 0 : square;
        }
    }
    return squares;
}

}  // namespace mdcbench
