#pragma once

#include <string>
#include <vector>

#include "mdcbench/archive.hpp"

namespace mdcbench {

inline void write_texts(ArchiveWriter& archive, const std::vector<std::string>& texts) {
    archive.write_size(texts.size());
    for (const std::string& text : texts) archive.write_text(text);
}

[[nodiscard]] inline std::vector<std::string> read_texts(ArchiveReader& archive) {
    std::vector<std::string> texts;
    for (std::size_t left = archive.read_count(); left > 0; --left) texts.push_back(archive.read_text());
    return texts;
}

}  // namespace mdcbench
