#include "baselines/parts/neighbour_counts.hpp"

#include <algorithm>

namespace mdcbench {

Features counts_of_set(const Matrix<double>& counts, const DimensionSet& set, const ClassColumns& columns) {
    Matrix<double> inputs(counts.rows(), classes_of_set(set, columns));
    auto to = inputs.values().begin();
    for (std::size_t i = 0; i < counts.rows(); ++i) {
        for (const std::size_t j : set) to = std::copy_n(&counts(i, columns.first(j)), columns.count(j), to);
    }
    return Features(std::move(inputs));
}

std::size_t classes_of_set(const DimensionSet& set, const ClassColumns& columns) {
    std::size_t width = 0;
    for (const std::size_t j : set) width += columns.count(j);
    return width;
}

}  // namespace mdcbench
