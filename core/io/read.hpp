#pragma once

#include <filesystem>
#include <string>

#include "core/io/read_options.hpp"
#include "core/table/labelled_table.hpp"

namespace mdcbench {

class TableReader;

enum class TargetNeed {
    required,
    optional,  ///< a file may name no target, as long as some column could be one
};

/// Reads a file in any format, told by its content. Rows with a missing target are left out, unless
/// ReadOptions::keeps_blanks.
/// Throws InputError unless there are a row, a target and a feature.
[[nodiscard]] LabelledTable read_labelled_table(const std::filesystem::path& path,
                                                const ReadOptions& options = {},
                                                TargetNeed need = TargetNeed::required);

/// The same as read_labelled_table for a table in memory; `name` stands for the file in messages.
[[nodiscard]] LabelledTable label_table(Table table, const std::string& name, const ReadOptions& options);
[[nodiscard]] LabelledTable label_table(TableReader& reader, const ReadOptions& options);

/// A file's name without its folder and endings: "cars" for data/cars.csv.gz.
[[nodiscard]] std::string dataset_name(const std::filesystem::path& path);

}  // namespace mdcbench
