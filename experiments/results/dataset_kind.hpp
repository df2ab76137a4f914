#pragma once

#include <string>
#include <vector>

namespace mdcbench {

/// Where a data set comes from.
enum class DatasetKind {
    user,      ///< a file named in the config
    original,  ///< the file that the set's authors, or the paper's, published
    rebuilt,   ///< made from public sources to match the paper's Table 1, with our folds
};

/// In the order of the enumeration.
inline const std::vector<std::string> dataset_kind_names{"user", "original", "rebuilt"};

[[nodiscard]] inline const std::string& kind_name(DatasetKind kind) {
    return dataset_kind_names[static_cast<std::size_t>(kind)];
}

}  // namespace mdcbench
