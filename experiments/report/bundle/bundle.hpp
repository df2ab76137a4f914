#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/report/bundle/zip.hpp"

namespace mdcbench {

struct BundleOptions {
    std::filesystem::path config_folder;
    bool with_data = false;  ///< the user's own data files; the catalog's never go in
    bool anonymous = true;
};

struct Bundle {
    PackedFiles files;
    std::vector<std::string> absent_data;  ///< the files that its reader must add, by their paths in it
};

/// A paper's supplement: what reruns the suite in `folder`, and its results to verify that by. Throws
/// InputError if the suite is not whole, cannot be rerun, or is not anonymous.
[[nodiscard]] Bundle make_bundle(const std::filesystem::path& folder, const BundleOptions& options);

}  // namespace mdcbench
