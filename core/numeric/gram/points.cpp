#include "core/numeric/gram/points.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/numeric/aligned.hpp"
#include "core/numeric/vectors.hpp"

namespace mdcbench {
namespace {

/// Calls visit(column, value) for the non-zero entries of row i less the centre, by rising column.
/// `moved` lists the columns in which the centre is not 0, and then the number of columns.
template <typename Visit>
void for_each_centred(const Features& x, std::size_t i, std::span<const double> centre,
                      std::span<const std::size_t> moved, const Visit& visit) {
    auto next = moved.begin();
    const auto pass_zeros_before = [&](std::size_t j) {
        for (; *next < j; ++next) visit(*next, -centre[*next]);
    };
    x.for_each_nonzero(i, [&](std::size_t j, double value) {
        pass_zeros_before(j);
        if (*next == j) ++next;
        if (value != centre[j]) visit(j, value - centre[j]);
    });
    pass_zeros_before(x.cols());
}

}  // namespace

std::vector<double> centre_of(const Features& x) {
    std::vector<std::size_t> sample(std::min<std::size_t>(x.rows(), 63));
    for (std::size_t at = 0; at < sample.size(); ++at) sample[at] = at * x.rows() / sample.size();
    const SparseRows columns = sparse_columns(x.select_rows(sample));
    std::vector<double> centre(x.cols());
    std::vector<double> values;
    for (std::size_t j = 0; j < x.cols(); ++j) {
        if (2 * (columns.starts[j + 1] - columns.starts[j]) <= sample.size()) continue;
        values.assign(columns.values.data() + columns.starts[j],
                      columns.values.data() + columns.starts[j + 1]);
        values.resize(sample.size());
        const auto middle = values.begin() + std::ssize(values) / 2;
        std::ranges::nth_element(values, middle);
        centre[j] = *middle;
    }
    return centre;
}

template <typename T>
Points<T>::Points(const Features& x, std::span<const double> centre)
    : dimensions_(x.cols()), norms_(x.rows()) {
    std::vector<std::size_t> moved;
    for (std::size_t j = 0; j <= x.cols(); ++j) {
        if (j == x.cols() || centre[j] != 0) moved.push_back(j);
    }
    std::size_t entries = 0;
    for (std::size_t i = 0; i < x.rows(); ++i)
        for_each_centred(x, i, centre, moved, [&](std::size_t, double) { ++entries; });
    constexpr double cost_of_sparse_term = 2.5;
    const double sparse_cost =
        cost_of_sparse_term * static_cast<double>(entries) / static_cast<double>(x.rows() + 1);
    const bool dense = sparse_cost > static_cast<double>(dimensions_);
    cost_ = dense ? static_cast<double>(dimensions_) : sparse_cost;
    values_.resize(dense ? x.rows() * x.cols() : entries);
    columns_.reserve(dense ? 0 : entries);
    if (!dense) starts_.push_back(0);

    for (std::size_t i = 0; i < x.rows(); ++i) {
        double norm = 0;
        for_each_centred(x, i, centre, moved, [&](std::size_t j, double exact) {
            const double value = values_[dense ? i * dimensions_ + j : columns_.size()] =
                static_cast<T>(exact);
            if (!dense) columns_.push_back(static_cast<std::uint32_t>(j));
            norm += value * value;
        });
        if (!dense) starts_.push_back(columns_.size());
        norms_[i] = static_cast<T>(norm);
        reach_ = std::max(reach_, norm);
    }
}

template <typename T>
void Points<T>::pack_dense(RowIds points, T* panel) const {
    // Four points at a time make each store a whole vector.
    constexpr std::size_t abreast = 4;
    for (std::size_t at = 0; at < points.size(); at += abreast) {
        std::array<const T*, abreast> rows{};
        for (std::size_t r = 0; r < abreast; ++r)
            rows[r] = values_.data() + points[std::min(at + r, points.size() - 1)] * dimensions_;
        for (std::size_t j = 0, end = dimensions_; j < end; ++j) {
            const std::array<T, abreast> column{rows[0][j], rows[1][j], rows[2][j], rows[3][j]};
            std::memcpy(panel + j * panel_width + at, column.data(), sizeof(column));
        }
    }
}

template <typename T>
void Points<T>::pack_sparse(RowIds points, T* panel, bool as_zeros) const {
    for (std::size_t at = 0; at < points.size(); ++at) {
        for (std::size_t e = starts_[points[at]], end = starts_[points[at] + 1]; e < end; ++e)
            panel[columns_[e] * panel_width + at] = as_zeros ? 0 : values_[e];
    }
}

template <typename T>
void Points<T>::distances(RowIds rows, const Points& others, RowIds columns, Rows<T> out, bool add) const {
    // The panel for sparse points holds zeros between calls, so that they cost their entries and not their
    // columns.
    thread_local std::array<AlignedVector<T>, 2> panels;
    const bool sparse = !others.starts_.empty();
    constexpr double scattered_store = 6;  // about what one costs beside a store of a plain fill
    const bool clears_by_entry = sparse && scattered_store * others.cost_ < static_cast<double>(dimensions_);
    AlignedVector<T>& panel = panels[sparse ? 1 : 0];
    panel.resize(std::max(panel.size(), (dimensions_ + 1) * panel_width));
    T* norms = &panel[dimensions_ * panel_width];
    const PointRows<T> own{starts_.empty() ? nullptr : starts_.data(), columns_.data(), values_.data(),
                           norms_.data(), dimensions_};
    for (std::size_t first = 0; first < columns.size(); first += panel_width) {
        const RowIds some = columns.subspan(first, std::min(panel_width, columns.size() - first));
        sparse ? others.pack_sparse(some, panel.data(), false) : others.pack_dense(some, panel.data());
        for (std::size_t at = 0; at < some.size(); ++at) norms[at] = others.norms_[some[at]];
        product_kernels<T>().distances(own, rows, panel.data(), {out.data + first, out.stride}, add);
        std::fill(clears_by_entry || !sparse ? norms : panel.data(), norms + panel_width, T{0});
        if (clears_by_entry) others.pack_sparse(some, panel.data(), true);
    }
}

template <typename T>
void Points<T>::add_half_squares(RowIds rows, std::span<const double> factors, RowIds columns,
                                 std::span<double> sums) const
    requires std::same_as<T, double>
{
    const auto dense_row = [&](std::size_t i) {
        return std::span(values_).subspan(i * dimensions_, dimensions_);
    };
    std::vector<double> weights(dimensions_);
    double total = 0;
    double half_norms = 0;
    for (std::size_t k = 0; k < rows.size(); ++k) {
        const std::size_t i = rows[k];
        total += factors[k];
        half_norms += factors[k] * norms_[i] / 2;
        if (starts_.empty()) {
            add_scaled(weights, factors[k], dense_row(i));
        } else {
            for (std::size_t e = starts_[i]; e < starts_[i + 1]; ++e)
                weights[columns_[e]] += factors[k] * values_[e];
        }
    }
    for (std::size_t j = 0; j < columns.size(); ++j) {
        const std::size_t i = columns[j];
        double product = 0;
        if (starts_.empty()) {
            kernels().dots(weights, std::array{dense_row(i).data()}, &product);
        } else {
            for (std::size_t e = starts_[i]; e < starts_[i + 1]; ++e)
                product += values_[e] * weights[columns_[e]];
        }
        sums[j] += half_norms + total * norms_[i] / 2 - product;
    }
}

template class Points<float>;
template class Points<double>;

}  // namespace mdcbench
