#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/io/read_options.hpp"
#include "core/table/table.hpp"

namespace mdcbench {

/// The cells of one column of a delimited file, end to end. A missing cell is empty.
struct TextColumn {
    std::string name;
    std::optional<ColumnKind> kind;  ///< if it is not to be inferred
    std::string text;
    std::vector<std::uint32_t> ends;

    void add(std::string_view cell) {
        text += cell;
        ends.push_back(static_cast<std::uint32_t>(text.size()));
    }
    [[nodiscard]] std::string_view cell(std::size_t i) const {
        const std::size_t start = i == 0 ? 0 : ends[i - 1];
        return std::string_view(text).substr(start, ends[i] - start);
    }
};

/// How many cells of a column can be read in each of two notations.
struct NotationTally {
    std::size_t first_only = 0;
    std::size_t second_only = 0;
    std::size_t either = 0;
    std::optional<std::size_t> ambiguous_row;  ///< the first row that the two read differently

    [[nodiscard]] std::size_t readable() const { return first_only + second_only + either; }
};

/// Turns text cells into typed columns. What one column or batch shows of the file's decimal mark and
/// date order settles the others.
class ColumnTyper {
public:
    ColumnTyper(TextFormat format, char delimiter) : format_(std::move(format)), delimiter_(delimiter) {}

    /// `lines` has each row's line. Throws InputError, without a file, on a stray or ambiguous cell.
    [[nodiscard]] Table type(std::vector<TextColumn> columns, std::span<const std::size_t> lines);
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Typing {
        ColumnKind kind = ColumnKind::nominal;
        NotationTally tally;
    };

    [[nodiscard]] Typing infer(const TextColumn& column, std::span<const std::size_t> lines);
    [[nodiscard]] DecimalMark decimal_mark(const TextColumn& column, const NotationTally& tally,
                                           std::span<const std::size_t> lines);
    [[nodiscard]] DateOrder date_order(const TextColumn& column, const NotationTally& tally,
                                       std::span<const std::size_t> lines) const;

    TextFormat format_;
    char delimiter_;
    NotationTally file_numbers_;  // point, comma
    NotationTally file_dates_;    // day first, month first
    bool warned_of_commas_ = false;
    std::vector<std::string> warnings_;
};

}  // namespace mdcbench
