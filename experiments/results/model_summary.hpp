#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/table/dimension.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// As much of an Explanation as figures show: with names, four digits, and the strongest features alone.
/// A matrix that does not apply is empty.
struct ModelSummary {
    struct Row {
        std::string dimension;
        std::string class_name;
        std::size_t features_used = 0;       ///< how many of the model's features have a weight here
        std::vector<std::string> strongest;  ///< the first few of those
    };

    std::size_t class_count = 0;             ///< of the whole model
    std::size_t feature_count = 0;           ///< of the whole model
    std::vector<Row> rows;                   ///< its first r classes: all, unless there are too many to draw
    std::vector<Explanation::Block> blocks;  ///< r x r each
    Matrix<double> correlations;             ///< r x r
    std::vector<std::string> feature_names;  ///< m features: each row's strongest, taken in turns
    Matrix<double> feature_weights;          ///< r x m
};

/// feature_names: the d encoded features that the model was fitted on.
[[nodiscard]] ModelSummary summarise(const Explanation& explanation,
                                     std::span<const DimensionRecord> dimensions,
                                     std::span<const std::string> feature_names);

}  // namespace mdcbench
