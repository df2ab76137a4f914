#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

// The two ways in which an ARFF file's targets are marked.

namespace mdcbench {

/// The columns that MEKA's "NAME: -C n" or -c marks: the first n, or the last -n. None without it.
/// Throws InputError, without a file, if there are not that many columns.
[[nodiscard]] std::vector<std::size_t> meka_targets(std::string_view relation, std::size_t columns);

/// Where Mulan's XML file may be: NAME.xml beside NAME.arff, NAME-train.arff or NAME-test.arff.
[[nodiscard]] std::vector<std::filesystem::path> mulan_paths(const std::filesystem::path& arff);

}  // namespace mdcbench
