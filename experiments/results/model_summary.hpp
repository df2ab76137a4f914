#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// One target column.
struct DimensionRecord {
    std::string name;
    std::vector<std::string> classes;
    ClassId positive = 0;  ///< the class that counts as "on" in multi-label data
    bool operator==(const DimensionRecord&) const = default;
};

/// As much of an Explanation as figures show: with names, four digits, and the strongest features alone.
/// A matrix that does not apply is empty.
struct ModelSummary {
    struct Row {
        std::string dimension;
        std::string class_name;
    };

    std::vector<Row> rows;                   ///< the r classes
    std::vector<Explanation::Block> blocks;  ///< r x r each
    Matrix<double> correlations;             ///< r x r
    std::size_t feature_count = 0;           ///< d, all of the model's features
    std::vector<std::size_t> features_used;  ///< r numbers: how many of the d have a weight
    std::vector<std::string> feature_names;  ///< the m features kept here, strongest first
    Matrix<double> feature_weights;          ///< r x m
};

/// feature_names: the d encoded features that the model was fitted on.
[[nodiscard]] ModelSummary summarise(const Explanation& explanation,
                                     std::span<const DimensionRecord> dimensions,
                                     std::span<const std::string> feature_names);

}  // namespace mdcbench
