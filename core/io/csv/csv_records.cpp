#include "core/io/csv/csv_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/io/formats.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/table/column_finder.hpp"

namespace mdcbench {
namespace {

/// Whether each line of a record that spans several would be a whole row, were its line breaks not quoted.
bool lines_are_rows(const CsvRecord& record, char delimiter) {
    std::vector<std::size_t> widths{0};
    for (const std::string& cell : record.cells) {
        ++widths.back();
        if (cell.find('\n') == std::string::npos) continue;
        for (std::size_t at = 0; at < cell.size(); ++at) {
            if (cell[at] == delimiter) ++widths.back();
            const bool blank_line = at > 0 && cell[at - 1] == '\n';
            if (cell[at] == '\n' && !blank_line) widths.push_back(1);
        }
    }
    return std::ranges::all_of(widths, [&](std::size_t width) { return width == record.cells.size(); });
}

/// Whether a cell of several lines shows that it is meant as one: it has a doubled quote, or a blank after a
/// delimiter, as sentences do.
bool holds_prose(const CsvRecord& record, char delimiter) {
    const std::string pause{delimiter, ' '};
    const bool padded = std::ranges::count(record.forms, CellForm::padded) > 0;
    return std::ranges::any_of(record.cells, [&](const std::string& cell) {
        return cell.find('\n') != cell.npos &&
               (cell.find('"') != cell.npos || (!padded && cell.find(pause) != cell.npos));
    });
}

std::size_t count_found(std::span<const std::string> names, const std::vector<std::string>& cells) {
    const NameIndex index(cells);
    return static_cast<std::size_t>(
        std::ranges::count_if(names, [&](const std::string& name) { return index.find(name).has_value(); }));
}

/// The first line near the top that has all the `names`.
std::optional<std::size_t> line_with_names(RecordInput& input, std::span<const std::string> names) {
    constexpr std::size_t most_lines = 50;
    input.go_to_line(input.first_line);
    for (CsvRecord record; input.next_filled(record) && record.line <= most_lines;) {
        if (count_found(names, record.cells) == names.size()) return record.line;
    }
    return std::nullopt;
}

}  // namespace

CsvRecords::CsvRecords(std::unique_ptr<RecordInput> input, TextFormat format)
    : input_(std::move(input)), format_(std::move(format)) {
    lay_out(format_);
    if (layout_.header_line == 0 || layout_.header_may_be_a_row) return;
    for (const std::string& cell : layout_.header) header_words_.insert(lower_case(cell));
}

void CsvRecords::expect(std::span<const std::string> names) {
    if (known_ || started_) return;
    TextFormat format = format_;
    const std::size_t found = count_found(names, names_);
    if (!format.header_line && found < names.size()) format.header_line = line_with_names(*input_, names);
    if (!format.header_line && found > 0) format.header_line = layout_.header_line;
    known_ = format.header_line.has_value();
    lay_out(format);
    std::erase_if(layout_.warnings, [](const Warning& warning) { return warning.kind == "header_as_data"; });
}

void CsvRecords::lay_out(const TextFormat& format) {
    layout_ = find_layout(*input_, format);
    names_.clear();
    std::unordered_map<std::string, std::size_t> uses;
    std::string repeated;
    for (const std::string& written : layout_.header) {
        const std::string number = std::to_string(names_.size() + 1);
        std::string cell(without_blanks(written));
        if (cell.empty()) cell = layout_.header_line == 0 ? number : "column " + number;
        std::string name = cell;
        while (uses[name] > 0) name = fmt::format("{} ({})", cell, ++uses[cell]);
        uses[name] = 1;
        if (name != cell && repeated.empty()) repeated = name;
        names_.push_back(std::move(name));
    }
    if (repeated.empty()) return;
    layout_.warnings.push_back(
        {.kind = "repeated_names",
         .column = repeated,
         .text = "column names repeat, so the later ones are numbered, as in " + in_quotes(repeated)});
}

Warnings CsvRecords::warnings() const {
    Warnings all = input_->warnings();
    extend(all, layout_.warnings);
    const auto report = [&](const LineCount& lines, const char* kind, const char* what,
                            const char* cure = "") {
        if (lines.count == 0) return;
        const std::string more = lines.count > 1 ? fmt::format(" (like {} more)", lines.count - 1) : "";
        all.push_back({.kind = kind,
                       .count = lines.count,
                       .text = fmt::format("line {}{} {}", lines.first_line, more, what),
                       .cure = cure});
    };
    report(comments_, "skipped_comments", "is a comment and was skipped");
    report(repeated_headers_, "repeated_header", "repeats the header and was skipped");
    report(doubtful_quotes_, "stray_quote", "opens a quote that makes one cell of what could be several rows",
           "if it is a stray, remove it");
    report(totals_, "skipped_totals", "holds totals or averages and was skipped");
    return all;
}

bool CsvRecords::repeats_header(const CsvRecord& record) const {
    if (is_among(record.cells, layout_.heading)) return true;
    const auto is_name = [&](const std::string& cell) {
        return cell.empty() || header_words_.contains(lower_case(cell));
    };
    if (header_words_.empty() || !std::ranges::all_of(record.cells, is_name)) return false;
    const auto words = [](std::vector<std::string> cells) {
        std::erase(cells, "");
        return mapped(cells, lower_case);
    };
    std::vector<std::string> here = words(record.cells);
    std::vector<std::string> above = words(layout_.header);
    if (here == above) return true;
    std::sort(here.begin(), here.end());
    std::sort(above.begin(), above.end());
    if (here != above) return false;
    throw InputError({.file = input_->file,
                      .line = record.line,
                      .cause = "this line repeats the header with the columns in another order",
                      .cure = "give the joined files the same order"});
}

/// Two stray quotes, such as ditto marks, pair up and make one cell of the rows between them.
void CsvRecords::check_line_breaks(const CsvRecord& row) {
    if (row.last_line == row.line || names_.size() < 2 || !lines_are_rows(row, layout_.delimiter)) return;
    if (holds_prose(row, layout_.delimiter)) return;
    if (header_was_named()) return doubtful_quotes_.add(row.line);
    throw InputError(
        {.file = input_->file,
         .line = row.line,
         .cause = fmt::format("the quotes on line {} and line {} make one cell of lines that look like rows",
                              row.line, row.last_line),
         .cure = "remove stray quotes and write out ditto marks; if it is one cell, name the header's line",
         .options = {{"header_line", std::to_string(layout_.header_line)}}});
}

/// Whether `first` and all that follows are notes of one cell each, which it then reads.
bool CsvRecords::skip_footer(const CsvRecord& first) {
    if (first.cells.size() > 1) return false;
    for (CsvRecord note; input_->next_filled(note);) {
        if (note.cells.size() > 1 && !layout_.is_comment(note, names_.size(), format_)) return false;
    }
    layout_.warnings.push_back(
        {.kind = "skipped_footer",
         .text = fmt::format("the text from line {} on is not a row and was skipped", first.line),
         .cells = in_quotes(first.cells.front())});
    return true;
}

/// Whether it is a comment or a repeated header, which it then counts.
bool CsvRecords::is_no_row(const CsvRecord& record) {
    if (layout_.is_comment(record, names_.size(), format_)) {
        if (record.fits(names_.size()) && std::ranges::any_of(record.cells, is_written_number)) {
            throw InputError({.file = input_->file,
                              .line = record.line,
                              .cause = "this line starts like a comment, but has the cells of a row",
                              .cure = "delete it if it is no row; if it is one, name the header's line",
                              .options = {{"header_line", std::to_string(layout_.header_line)}}});
        }
        comments_.add(record.line);
        return true;
    }
    if (!repeats_header(record)) return false;
    repeated_headers_.add(record.line);
    return true;
}

bool CsvRecords::read_row(CsvRecord& row, bool empty_too) {
    const std::size_t width = names_.size();
    while (input_->next(row)) {
        if (row.blank && empty_too && width == 1) ++blank_lines_;
        if (row.filled() == 0) {
            if (row.blank || !row.fits(width)) continue;
            if (empty_too) return true;
            ++empty_rows_passed_;
        } else if (known_ || !is_no_row(row)) {
            return known_ || row.fits(width) || !skip_footer(row);
        }
    }
    return false;
}

bool CsvRecords::next(CsvRecord& row, bool empty_too) {
    if (!std::exchange(started_, true)) input_->release();
    if (!held_) {
        if (!read_row(row, empty_too)) return false;
        if (blank_lines_ > 0) held_ = row;
    }
    if (held_ && blank_lines_ > 0) {
        row = {{.line = held_->line - blank_lines_--, .cells = {""}}, {CellForm::bare}};
        return true;
    }
    if (held_) row = *std::exchange(held_, std::nullopt);
    if (row.fits(names_.size())) {
        check_line_breaks(row);
        row.cells.resize(names_.size());
        return true;
    }
    while (row.cells.size() > names_.size() && row.cells.back().empty()) row.cells.pop_back();
    const bool too_short = row.cells.size() < names_.size();
    throw InputError(
        {.file = input_->file,
         .line = row.line,
         .cause = fmt::format("this row has {}, but the table has {}", counted(row.cells.size(), "cell"),
                              counted(names_.size(), "column")),
         .cure = too_short
                     ? "add the missing cells, delete the line if it is no row, or check whether the file "
                       "was cut short"
                     : "put quotes around a cell that holds the delimiter, or say how the table is laid out",
         .options = too_short ? std::vector<OptionHint>()
                              : std::vector<OptionHint>{{"delimiter"}, {"header_line"}}});
}

CsvFile parse_csv(std::string_view bytes, const std::string& file, const TextFormat& format) {
    TextFormat fitted = format;
    auto input = open_records(TextInput(memory_source(bytes), file, format.encoding), fitted);
    CsvRecords records(std::move(input), fitted);
    CsvFile csv{.header = records.header()};
    double stored = 0;
    for (CsvRecord row; records.next(row);) {
        for (const std::string& cell : row.cells)
            stored += static_cast<double>(sizeof(std::string) + cell.size());
        check_table_size(file, csv.rows.size() + 1, stored);
        csv.rows.push_back({row.line, row.cells});
    }
    csv.warnings = records.warnings();
    return csv;
}

CsvFile read_csv(const std::filesystem::path& path, const TextFormat& format) {
    return parse_csv(read_data_file(path), path.string(), format);
}

}  // namespace mdcbench
