#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "mdcbench/archive.hpp"
#include "mdcbench/features.hpp"
#include "mdcbench/matrix.hpp"

// Nearest neighbours by Euclidean distance. Squared distances are compared after rounding to
// 11 decimals, and equal ones go to the lower row number.

namespace mdcbench {

/// Row i lists the row numbers of query i's neighbours, nearest first.
using NeighbourLists = Matrix<std::uint32_t>;

/// Rows to search among, and what speeds that up. Copies share all of it, and any threads may use them at
/// once.
class NeighbourIndex {
public:
    /// An exact one builds at its first long search, and keeps that. An approximate one builds now;
    /// on rows that are nearly all zeros it is exact too.
    explicit NeighbourIndex(Features rows, bool approximate = false);
    /// An archive holds an index and its copies once. The first may also be plain features.
    [[nodiscard]] static NeighbourIndex load(ArchiveReader& archive);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] const Features& rows() const;
    [[nodiscard]] bool is_approximate() const;

    /// For each row of `queries`, its min(k, m) nearest among the m rows.
    [[nodiscard]] NeighbourLists nearest(const Features& queries, std::size_t k) const;
    /// For each of the m rows, its min(k, m - 1) nearest other rows; duplicates of it count.
    [[nodiscard]] NeighbourLists nearest_others(std::size_t k) const;

private:
    class State;
    explicit NeighbourIndex(std::shared_ptr<const State> state) : state_(std::move(state)) {}

    std::shared_ptr<const State> state_;
};

/// The exact lists, for rows that are searched only once.
[[nodiscard]] inline NeighbourLists nearest_rows(const Features& reference, const Features& queries,
                                                 std::size_t k) {
    return NeighbourIndex(reference).nearest(queries, k);
}
[[nodiscard]] inline NeighbourLists nearest_other_rows(const Features& x, std::size_t k) {
    return NeighbourIndex(x).nearest_others(k);
}

}  // namespace mdcbench
