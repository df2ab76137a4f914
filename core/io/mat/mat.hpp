#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/io/table_reader.hpp"

namespace mdcbench {

/// Whether `head`, the start of a file, is a MAT header.
[[nodiscard]] bool is_mat(std::string_view head);

/// The features become the columns x1, x2, ... and the targets y1, y2, ... docs/guides/input.md has the
/// layouts.
[[nodiscard]] std::unique_ptr<TableReader> open_mat(const std::filesystem::path& path);

}  // namespace mdcbench
