#include "core/table/dimension.hpp"

#include "core/table/labelled_table.hpp"

namespace mdcbench {

std::vector<DimensionRecord> dimensions_of(const LabelledTable& data) {
    std::vector<DimensionRecord> dimensions;
    dimensions.reserve(data.y.dimensions());
    for (std::size_t j = 0; j < data.y.dimensions(); ++j)
        dimensions.push_back({data.target_names[j], data.class_names[j], data.y.positive()[j]});
    return dimensions;
}

}  // namespace mdcbench
