#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace mdcbench {

/// A dense matrix stored row after row.
template <typename T>
class Matrix {
public:
    Matrix() = default;
    // NOLINTNEXTLINE(performance-unnecessary-value-param): nearly always a number
    Matrix(std::size_t rows, std::size_t cols, T fill = T{})
        : rows_(rows), cols_(cols), values_(rows * cols, fill) {}

    /// Takes rows * cols values, row after row.
    [[nodiscard]] static Matrix from_values(std::size_t rows, std::size_t cols, std::vector<T> values) {
        if (values.size() != rows * cols) throw std::invalid_argument("the values do not fill the matrix");
        Matrix result;
        result.rows_ = rows;
        result.cols_ = cols;
        result.values_ = std::move(values);
        return result;
    }

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t cols() const { return cols_; }
    [[nodiscard]] bool empty() const { return values_.empty(); }

    [[nodiscard]] T& operator()(std::size_t i, std::size_t j) { return values_[i * cols_ + j]; }
    [[nodiscard]] const T& operator()(std::size_t i, std::size_t j) const { return values_[i * cols_ + j]; }
    [[nodiscard]] std::span<T> row(std::size_t i) { return {values_.data() + i * cols_, cols_}; }
    [[nodiscard]] std::span<const T> row(std::size_t i) const { return {values_.data() + i * cols_, cols_}; }
    [[nodiscard]] std::span<T> values() { return values_; }
    [[nodiscard]] std::span<const T> values() const { return values_; }

    [[nodiscard]] std::vector<T> column(std::size_t j) const {
        std::vector<T> result(rows_);
        for (std::size_t i = 0; i < rows_; ++i) result[i] = (*this)(i, j);
        return result;
    }

    /// The listed rows, in the listed order.
    [[nodiscard]] Matrix select_rows(std::span<const std::size_t> rows) const {
        std::vector<T> values;
        values.reserve(rows.size() * cols_);
        for (const std::size_t i : rows) values.insert(values.end(), row(i).begin(), row(i).end());
        return from_values(rows.size(), cols_, std::move(values));
    }

    bool operator==(const Matrix&) const = default;

private:
    std::size_t rows_ = 0;
    std::size_t cols_ = 0;
    std::vector<T> values_;
};

}  // namespace mdcbench
