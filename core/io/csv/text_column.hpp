#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/table/table.hpp"

namespace mdcbench {

/// The cells of one column of a delimited file, end to end. A missing cell is empty.
struct TextColumn {
    std::string name;
    std::optional<ColumnKind> kind;  ///< if it is not to be inferred
    Spelling spelling;               ///< training's, with all the words that are taken as missing
    std::string text;
    std::vector<std::uint32_t> ends;

    void add(std::string_view cell) {
        text += cell;
        ends.push_back(static_cast<std::uint32_t>(text.size()));
    }
    void keep_first(std::size_t cells) {
        ends.resize(cells);
        text.resize(ends.empty() ? 0 : ends.back());
    }
    [[nodiscard]] std::string_view cell(std::size_t i) const {
        const std::size_t start = i == 0 ? 0 : ends[i - 1];
        return std::string_view(text).substr(start, ends[i] - start);
    }
};

}  // namespace mdcbench
