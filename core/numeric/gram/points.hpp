#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/sparse.hpp"

// Squared distances by matrix products: |a - b|^2 = |a|^2 + |b|^2 - 2 a.b. A large offset would drown that in
// round-off, so rows are first moved to lie around the origin.

namespace mdcbench {

/// Each column's median over a few rows. That of a column which is mostly 0 is 0, so sparse rows stay sparse.
[[nodiscard]] std::vector<double> centre_of(const Features& x);

/// Rows less a centre, in single or double precision.
template <typename T>
class Points {
public:
    static constexpr std::size_t panel_width = PointRows<T>::panel_width;
    /// The room that a row of `count` distances needs.
    [[nodiscard]] static std::size_t padded(std::size_t count) {
        return (count + panel_width - 1) / panel_width * panel_width;
    }

    Points(const Features& x, std::span<const double> centre);

    [[nodiscard]] std::size_t size() const { return norms_.size(); }
    [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
    /// The time that one distance takes, in the multiply-adds of dense rows.
    [[nodiscard]] double cost() const { return cost_; }
    /// The largest squared distance from the centre.
    [[nodiscard]] double reach() const { return reach_; }

    /// Writes or adds to out(k, j) the squared distance from point rows[k] to point columns[j] of `others`,
    /// which have the same centre. Its bits depend on those two points alone.
    void distances(RowIds rows, const Points& others, RowIds columns, Rows<T> out, bool add = false) const;
    /// sums[j] += the sum over k of factors[k] |point rows[k] - point columns[j]|^2 / 2, in one pass over
    /// each list.
    void add_half_squares(RowIds rows, std::span<const double> factors, RowIds columns,
                          std::span<double> sums) const
        requires std::same_as<T, double>;

private:
    // These write the points to the columns of a panel.
    void pack_dense(RowIds points, T* panel) const;
    void pack_sparse(RowIds points, T* panel, bool as_zeros) const;

    std::size_t dimensions_;
    std::vector<std::size_t> starts_;  // empty if the values are dense
    std::vector<std::uint32_t> columns_;
    std::vector<T> values_;
    std::vector<T> norms_;
    double cost_ = 0;
    double reach_ = 0;
};

}  // namespace mdcbench
