#include "mdcbench/features.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/table/inner_folds.hpp"

namespace mdcbench {
namespace {

using Storage = std::variant<Matrix<double>, SparseRows>;

void require_finite(std::span<const double> values) {
    if (!std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); })) {
        throw std::invalid_argument("a feature is not a finite number");
    }
}

bool well_formed(const SparseRows& s) {
    if (s.starts.empty() || s.starts.front() != 0 || s.starts.back() != s.columns.size() ||
        s.columns.size() != s.values.size() || !std::is_sorted(s.starts.begin(), s.starts.end())) {
        return false;
    }
    for (std::size_t i = 0; i + 1 < s.starts.size(); ++i) {
        for (std::size_t e = s.starts[i]; e < s.starts[i + 1]; ++e) {
            if (s.columns[e] >= s.cols || (e > s.starts[i] && s.columns[e] <= s.columns[e - 1])) return false;
        }
    }
    return true;
}

}  // namespace

Features::Features() : Features(Matrix<double>{}) {}

Features::Features(Matrix<double> dense) : rows_(dense.rows()), cols_(dense.cols()) {
    require_finite(dense.values());
    storage_ = std::make_shared<const Storage>(std::move(dense));
}

Features::Features(SparseRows sparse) : rows_(sparse.starts.size() - 1), cols_(sparse.cols) {
    if (!well_formed(sparse)) throw std::invalid_argument("the sparse rows are malformed");
    require_finite(sparse.values);
    storage_ = std::make_shared<const Storage>(std::move(sparse));
}

Features Features::select_rows(std::span<const std::size_t> rows) const {
    // Rows of checked data need no second check, so the constructors are bypassed.
    Features result = RowOrigin::with_view({}, source_ ? source_->view : nullptr);
    result.rows_ = rows.size();
    result.cols_ = cols_;
    const SparseRows* from = sparse();
    if (from == nullptr) {
        result.storage_ = std::make_shared<const Storage>(dense()->select_rows(rows));
        return result;
    }
    SparseRows to{.cols = cols_};
    for (const std::size_t i : rows)
        to.starts.push_back(to.starts.back() + from->starts[i + 1] - from->starts[i]);
    to.columns.reserve(to.starts.back());
    to.values.reserve(to.starts.back());
    for (const std::size_t i : rows) {
        const auto first = static_cast<std::ptrdiff_t>(from->starts[i]);
        const auto last = static_cast<std::ptrdiff_t>(from->starts[i + 1]);
        to.columns.insert(to.columns.end(), from->columns.begin() + first, from->columns.begin() + last);
        to.values.insert(to.values.end(), from->values.begin() + first, from->values.begin() + last);
    }
    result.storage_ = std::make_shared<const Storage>(std::move(to));
    return result;
}

Matrix<double> Features::to_dense() const {
    if (const Matrix<double>* matrix = dense()) return *matrix;
    Matrix<double> result(rows_, cols_);
    for (std::size_t i = 0; i < rows_; ++i) {
        for_each_nonzero(i, [&](std::size_t j, double value) { result(i, j) = value; });
    }
    return result;
}

}  // namespace mdcbench
