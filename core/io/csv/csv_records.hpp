#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/io/csv/csv_layout.hpp"

namespace mdcbench {

/// The header and the rows of a delimited file or a sheet, one row at a time. Unless the header is
/// known, it passes over what is no row: comments, a repeated header, and notes below the table.
class CsvRecords {
public:
    CsvRecords(std::unique_ptr<RecordInput> input, TextFormat format);

    /// Before the first row is read: looks for the header with these names, or else with some of them. If
    /// there is one, the header is known.
    void expect(std::span<const std::string> names);
    [[nodiscard]] bool header_is_known() const { return known_; }
    /// Whether the user has named the header's line, and so vouches for the lines below it.
    [[nodiscard]] bool header_was_named() const { return format_.header_line.has_value(); }

    /// Distinct names.
    [[nodiscard]] const std::vector<std::string>& header() const { return names_; }
    [[nodiscard]] const CsvLayout& layout() const { return layout_; }
    /// What was skipped, renamed or assumed so far.
    [[nodiscard]] Warnings warnings() const;

    /// Reads a row with as many cells as the header. False at the end. With `empty_too`, a line of bare
    /// delimiters is a row, and so is a blank line within a table of one column.
    [[nodiscard]] bool next(CsvRecord& row, bool empty_too = false);
    /// Notes, for the warnings, that the caller has left out the row on `line` as one of totals.
    void note_totals(std::size_t line) { totals_.add(line); }
    /// The lines of bare delimiters that were no rows so far.
    [[nodiscard]] std::size_t empty_rows_passed() const { return empty_rows_passed_; }

private:
    /// Lines of one sort, for one warning.
    struct LineCount {
        std::size_t first_line = 0;
        std::size_t count = 0;
        void add(std::size_t line) { first_line = count++ == 0 ? line : first_line; }
    };

    void lay_out(const TextFormat& format);
    [[nodiscard]] bool is_no_row(const CsvRecord& record);
    [[nodiscard]] bool read_row(CsvRecord& row, bool empty_too);
    [[nodiscard]] bool repeats_header(const CsvRecord& record) const;
    void check_line_breaks(const CsvRecord& row);
    bool skip_footer(const CsvRecord& first);

    std::unique_ptr<RecordInput> input_;
    TextFormat format_;
    CsvLayout layout_;
    std::vector<std::string> names_;
    std::unordered_set<std::string> header_words_;  // in lower case; none if a row may equal the header
    std::size_t blank_lines_ = 0;                   // to be given as rows before held_
    std::optional<CsvRecord> held_;
    bool known_ = false;
    bool started_ = false;
    std::size_t empty_rows_passed_ = 0;
    LineCount comments_;
    LineCount repeated_headers_;
    LineCount doubtful_quotes_;
    LineCount totals_;
};

}  // namespace mdcbench
