#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "core/support/warning.hpp"
#include "core/table/dimension.hpp"
#include "core/table/folds.hpp"
#include "core/table/table.hpp"

namespace mdcbench {

struct SourceFile {
    std::filesystem::path path;
    std::string sha256;
};

struct FeatureCounts {
    std::size_t numeric = 0;  ///< dates included
    std::size_t nominal = 0;
};

/// A data set before encoding: feature columns and a class per row and target.
struct LabelledTable {
    Table features;
    Targets y;  ///< with the rows' metadata
    std::vector<std::string> target_names;
    std::vector<std::vector<std::string>> class_names;  ///< per target, by ClassId
    FeatureCounts feature_counts;                       ///< before any one-hot encoding
    bool encoded = false;                ///< the file holds encoded features, which are never rescaled
    std::vector<Split> stored_folds;     ///< the file's own folds, or the one split that a test file gives
    Table ids;                           ///< the columns that name the rows, as text
    std::vector<std::size_t> file_rows;  ///< each row's place among those of its file, from 0
    std::vector<std::string> left_out;   ///< columns that were ignored or cannot be features
    std::vector<SourceFile> files;
    Warnings warnings;
};

[[nodiscard]] inline std::vector<DimensionRecord> dimensions_of(const LabelledTable& data) {
    std::vector<DimensionRecord> dimensions;
    dimensions.reserve(data.y.dimensions());
    for (std::size_t j = 0; j < data.y.dimensions(); ++j)
        dimensions.push_back({data.target_names[j], data.class_names[j], data.y.positive()[j]});
    return dimensions;
}

}  // namespace mdcbench
