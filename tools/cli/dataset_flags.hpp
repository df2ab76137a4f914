#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/suite/catalog/dataset_options.hpp"
#include "tools/cli/command.hpp"

// The options for getting and reading data. Those for a file are the keys of a config's data set entry.

namespace mdcbench::cli {

/// --targets, --nominal, --test and all the others, less those whose names are in `without`.
[[nodiscard]] std::vector<Option> dataset_flags(const std::vector<std::string>& without = {});
/// Only those on how a file is written, which are the fields of TextFormat.
[[nodiscard]] std::vector<Option> format_flags();
/// --data-dir DIR.
[[nodiscard]] Option data_dir_flag();
/// --mirror URL.
[[nodiscard]] Option mirror_flag();

/// The options that were given, without a file or name.
[[nodiscard]] DatasetOptions options_from_flags(const Arguments& arguments);
/// The file at `file_or_name`, or the catalog's set of that name if there is no such file, with the options
/// given.
[[nodiscard]] DatasetOptions dataset_from_flags(const std::string& file_or_name, const Arguments& arguments);
[[nodiscard]] TextFormat format_from_flags(const Arguments& arguments);
/// The folder of the catalog's files: see data_folder.
[[nodiscard]] std::filesystem::path data_dir_from_flags(const Arguments& arguments);

/// Downloads the files of these catalog sets that the data folder lacks, as --data-dir and --mirror say.
/// Throws std::runtime_error at the end if any could not be fetched.
void fetch_sets(const std::vector<std::string>& names, const Arguments& arguments);

}  // namespace mdcbench::cli
