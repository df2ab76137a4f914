#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mdcbench/error.hpp"

namespace mdcbench {

/// A real two-dimensional MATLAB array, stored column after column.
struct MatArray {
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::vector<std::size_t> starts;        ///< if sparse, where each column starts and the last one ends
    std::vector<std::uint32_t> entry_rows;  ///< if sparse, each value's row, ascending within a column
    std::vector<double> values;

    [[nodiscard]] bool sparse() const { return !starts.empty(); }
};

/// By their paths, with the names of fields in lower case: "Y", "data.norm", "idx_folds.0.train".
using MatArrays = std::map<std::string, MatArray>;

/// The variable of the layouts that `name` is in any letter case, as the manual spells it; or nothing.
[[nodiscard]] std::string_view known_spelling(std::string_view name);

/// The numeric arrays in the known variables of a MAT file (v5 or v7.3). Throws InputError if it is damaged.
///
/// matio and HDF5 trust the sizes and offsets in a file, and can crash or exhaust memory on a damaged
/// one. They therefore run in a child process, with limits on its memory and time.
[[nodiscard]] MatArrays read_mat_arrays(const std::filesystem::path& path);

/// The command line is that child if it is started with this option, a path and a number of bytes.
inline constexpr const char* decode_mat_option = "--decode-mat";
[[noreturn]] void decode_mat_for_parent(const std::filesystem::path& path, double bytes);

constexpr std::size_t mat_header_bytes = 128;

[[nodiscard]] InputError damaged_mat(const std::string& file);

struct MatExcerpt {
    std::string bytes;  ///< a v5 file
    std::size_t unpacked_size = 0;
};

/// A v5 file with only the known variables, so that matio never meets the others. It checks what
/// matio would read as zeros or as stray numbers: that the file is whole, that the checksums hold, and that
/// each array's dimensions fit its data. `bytes` has at least the header.
[[nodiscard]] MatExcerpt checked_v5_excerpt(std::string_view bytes, const std::string& file);

}  // namespace mdcbench
