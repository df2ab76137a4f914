#pragma once

#include "core/numeric/neighbours.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {

/// The training rows that a neighbour method keeps in its model.
struct TrainingRows {
    NeighbourIndex index;
    Targets y;

    [[nodiscard]] Shape shape() const { return Shape::of(index.rows(), y); }
    [[nodiscard]] static TrainingRows load(ArchiveReader& archive, const Shape& shape);
    void save(ArchiveWriter& archive) const;
};

/// n x L: how many of each row's neighbours, which are rows of `y`, have each class.
[[nodiscard]] Matrix<double> neighbour_counts(const NeighbourLists& neighbours, const Targets& y,
                                              const ClassColumns& columns);

}  // namespace mdcbench
