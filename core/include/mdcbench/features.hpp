#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "mdcbench/export.hpp"
#include "mdcbench/matrix.hpp"

namespace mdcbench {

/// Compressed sparse rows. Row i holds the entries starts[i] to starts[i + 1] - 1, by rising column.
struct SparseRows {
    std::size_t cols = 0;
    std::vector<std::size_t> starts{0};
    std::vector<std::uint32_t> columns;
    std::vector<double> values;
};

/// X: n x d finite numbers, dense or sparse. It never changes, and copies share their storage.
class MDCBENCH_API Features {
public:
    Features();
    /// Both throw std::invalid_argument on a value that is not finite or on a malformed structure.
    explicit Features(Matrix<double> dense);
    explicit Features(SparseRows sparse);

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t cols() const { return cols_; }

    /// The storage; exactly one of the two is not null.
    [[nodiscard]] const Matrix<double>* dense() const { return std::get_if<Matrix<double>>(storage_.get()); }
    [[nodiscard]] const SparseRows* sparse() const { return std::get_if<SparseRows>(storage_.get()); }

    /// Calls visit(column, value) for the non-zero entries of row i, by rising column.
    template <typename Visit>
    void for_each_nonzero(std::size_t i, Visit&& visit) const {
        if (const SparseRows* s = sparse()) {
            for (std::size_t e = s->starts[i]; e < s->starts[i + 1]; ++e) {
                if (s->values[e] != 0) visit(std::size_t{s->columns[e]}, s->values[e]);
            }
        } else {
            const std::span<const double> row = dense()->row(i);
            for (std::size_t j = 0; j < row.size(); ++j) {
                if (row[j] != 0) visit(j, row[j]);
            }
        }
    }

    /// The listed rows, in the listed order and the same kind of storage.
    [[nodiscard]] Features select_rows(std::span<const std::size_t> rows) const;
    [[nodiscard]] Matrix<double> to_dense() const;

    /// Equal for copies of one object, and for no others.
    [[nodiscard]] std::shared_ptr<const void> identity() const { return storage_; }

private:
    friend class RowOrigin;
    struct Source;

    std::shared_ptr<const Source> source_;
    std::size_t rows_ = 0;
    std::size_t cols_ = 0;
    std::shared_ptr<const std::variant<Matrix<double>, SparseRows>> storage_;
};

}  // namespace mdcbench
