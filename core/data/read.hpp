#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "core/data/folds.hpp"
#include "core/data/read_options.hpp"
#include "core/data/table.hpp"
#include "mdcbench/targets.hpp"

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
    Targets y;
    std::vector<std::string> target_names;
    std::vector<std::vector<std::string>> class_names;  ///< per target, by ClassId
    FeatureCounts feature_counts;                       ///< before any one-hot encoding
    bool encoded = false;               ///< the file holds encoded features, which are never rescaled
    std::vector<Split> stored_folds;    ///< the file's own folds, or the one split that a test file gives
    std::vector<std::size_t> groups;    ///< a number per row, or empty
    std::vector<std::string> left_out;  ///< columns that are neither feature, target nor group
    std::vector<SourceFile> files;
    std::vector<std::string> warnings;
};

enum class TargetNeed {
    required,
    optional,  ///< a file may name no target, as long as some column could be one
};

/// Reads delimited text, ARFF or MAT, told apart by content. Rows with a missing target are left out.
/// Throws InputError unless there are a row, a target and a feature.
[[nodiscard]] LabelledTable read_labelled_table(const std::filesystem::path& path,
                                                const ReadOptions& options = {},
                                                TargetNeed need = TargetNeed::required);

/// The same as read_labelled_table for a table in memory; `name` stands for the file in messages.
[[nodiscard]] LabelledTable label_table(Table table, const std::string& name, const ReadOptions& options);

/// A SHA-256 of all that a result can depend on: cells, classes, names and groups; not paths or folds.
[[nodiscard]] std::string content_hash(const LabelledTable& data);

}  // namespace mdcbench
