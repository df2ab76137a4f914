#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/numeric/neighbours.hpp"

namespace mdcbench::testing {

/// The neighbour rule, spelled out. Null `queries` means each row of `reference` among the others.
inline NeighbourLists brute_force_neighbours(const Features& reference, const Features* queries,
                                             std::size_t k) {
    const Matrix<double> x = reference.to_dense();
    const Matrix<double> from = queries == nullptr ? x : queries->to_dense();
    NeighbourLists lists(from.rows(), std::min(k, x.rows() - (queries == nullptr ? 1 : 0)));
    for (std::size_t i = 0; i < from.rows(); ++i) {
        std::vector<std::pair<double, std::uint32_t>> ranked;
        for (std::uint32_t r = 0; r < x.rows(); ++r) {
            double sum = 0;
            for (std::size_t j = 0; j < x.cols(); ++j) sum += (from(i, j) - x(r, j)) * (from(i, j) - x(r, j));
            if (queries != nullptr || r != i) ranked.emplace_back(std::nearbyint(sum * 1e11), r);
        }
        std::partial_sort(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(lists.cols()),
                          ranked.end());
        for (std::size_t r = 0; r < lists.cols(); ++r) lists(i, r) = ranked[r].second;
    }
    return lists;
}

}  // namespace mdcbench::testing
