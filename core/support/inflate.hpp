#pragma once

#include <string>

#include "core/support/text_input.hpp"

namespace mdcbench {

/// Unpacks one or more gzip or zlib streams. Reading throws InputError if they are damaged or cut short.
[[nodiscard]] ByteSource inflated(ByteSource packed, std::string file);

/// `path` less an ending .gz.
[[nodiscard]] std::filesystem::path without_gz(std::filesystem::path path);

}  // namespace mdcbench
