#include "baselines/parts/neighbour_counts.hpp"

#include <algorithm>

namespace mdcbench {

TrainingRows TrainingRows::load(ArchiveReader& archive, const Shape& shape) {
    TrainingRows rows{NeighbourIndex::load(archive), archive.read_targets()};
    ArchiveReader::require(
        rows.index.rows().rows() == rows.y.rows() && shape.dimensions() > 0 && rows.shape() == shape,
        "the training rows");
    return rows;
}

void TrainingRows::save(ArchiveWriter& archive) const {
    index.save(archive);
    archive.write_targets(y);
}

Matrix<double> neighbour_counts(const NeighbourLists& neighbours, const Targets& y,
                                const ClassColumns& columns) {
    Matrix<double> counts(neighbours.rows(), columns.size());
    for (std::size_t i = 0; i < neighbours.rows(); ++i) {
        for (const std::uint32_t n : neighbours.row(i)) {
            const std::span<const ClassId> classes = y.classes().row(n);
            for (std::size_t j = 0; j < classes.size(); ++j) counts(i, columns.column(j, classes[j])) += 1;
        }
    }
    return counts;
}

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
