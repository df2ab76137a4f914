#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/io/table_reader.hpp"

namespace mdcbench {

/// The cells of one column of a delimited file, end to end. A missing cell is empty.
struct TextColumn {
    std::string name;
    ColumnRequest request;
    /// It has all the words that are taken as missing.
    Spelling spelling = request.spelling.value_or(Spelling());
    std::string text;
    std::vector<std::uint32_t> ends;

    void add(std::string_view cell) {
        text += cell;
        ends.push_back(static_cast<std::uint32_t>(text.size()));
    }
    void keep_rows(std::span<const std::size_t> rows) {
        TextColumn kept{name, request, spelling};
        for (const std::size_t i : rows) kept.add(cell(i));
        *this = std::move(kept);
    }
    [[nodiscard]] std::size_t size() const { return ends.size(); }
    [[nodiscard]] std::string_view cell(std::size_t i) const {
        const std::size_t start = i == 0 ? 0 : ends[i - 1];
        return std::string_view(text).substr(start, ends[i] - start);
    }
};

}  // namespace mdcbench
