#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mdcbench/export.hpp"
#include "mdcbench/features.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

/// A file's rows, ready for Method::fit.
struct Dataset {
    Features x;
    Targets y;
    std::vector<std::string> feature_names;             ///< one per column of x
    std::vector<std::string> target_names;              ///< one per dimension of y
    std::vector<std::vector<std::string>> class_names;  ///< per dimension, by ClassId
    std::vector<std::string> warnings;
};

/// Reads a data file of any format and encodes it on all its rows: numbers scaled to [0, 1], categories
/// one-hot, missing cells imputed. `targets` may be empty if the file names its own. Throws InputError.
///
/// Each call has scales and class numbers of its own, so a model fitted on one file must not be given another
/// file that this read. For a training file and a test file, use Pipeline (pipeline.hpp).
[[nodiscard]] MDCBENCH_API Dataset load_dataset(const std::filesystem::path& path,
                                                const std::vector<std::string>& targets = {});

}  // namespace mdcbench
