#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "mdcbench/error.hpp"

namespace mdcbench {

constexpr std::size_t mat_header_bytes = 128;

[[nodiscard]] InputError damaged_mat(const std::string& file);

struct MatExcerpt {
    std::string bytes;  ///< a v5 file
    std::size_t unpacked_size = 0;
};

/// A v5 file with only the variables that are `wanted`, so that matio never meets the others. It checks what
/// matio would read as zeros or as stray numbers: that the file is whole, that the checksums hold, and that
/// each array's dimensions fit its data. `bytes` has at least the header.
[[nodiscard]] MatExcerpt checked_v5_excerpt(std::string_view bytes, const std::string& file,
                                            bool (*wanted)(std::string_view name));

}  // namespace mdcbench
