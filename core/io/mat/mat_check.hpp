#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "mdcbench/error.hpp"

namespace mdcbench {

constexpr std::size_t mat_header_bytes = 128;

[[nodiscard]] InputError damaged_mat(const std::string& file);

/// Checks what matio would read as zeros or as stray numbers: that a v5 file is whole, that its
/// checksums hold, and that each array's dimensions fit its data. `bytes` has at least the header.
/// Returns the file's size once unpacked.
[[nodiscard]] std::size_t checked_v5_size(std::string_view bytes, const std::string& file);

}  // namespace mdcbench
