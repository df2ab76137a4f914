#pragma once

#include <map>
#include <string>

namespace mdcbench {

struct PackedFile {
    std::string bytes;
    bool executable = false;
};

/// By their paths in the archive.
using PackedFiles = std::map<std::string, PackedFile>;

/// A zip archive with no dates and no owners. Throws std::runtime_error.
[[nodiscard]] std::string zip_bytes(const PackedFiles& files);

}  // namespace mdcbench
