#include "core/io/csv/csv_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/io/csv/csv_layout.hpp"
#include "core/io/csv/csv_write.hpp"
#include "core/support/limits.hpp"
#include "core/support/phrases.hpp"

namespace mdcbench {
namespace {

/// Removes a quoted field from `rest`, which starts with its opening quote, reading more lines if need be.
/// False if text follows the closing quote on the same line: such quotes are part of an unquoted field.
bool take_quoted_field(TextInput& input, char delimiter, std::string_view& rest, std::string& cell) {
    const std::size_t first_line = input.line();
    const auto unclosed = [&] {
        return InputError({.file = input.file(),
                           .line = first_line,
                           .cause = "a field opens with a quote that is never properly closed",
                           .cure = "close it, and write a quote inside a quoted field twice"});
    };
    std::string_view text = rest.substr(1);
    cell.clear();
    while (true) {
        const std::size_t quote = text.find('"');
        cell += text.substr(0, quote);
        if (quote == std::string_view::npos) {
            const auto line = input.next();
            if (!line || cell.size() > max_row_bytes) throw unclosed();
            cell += '\n';
            text = *line;
            continue;
        }
        text.remove_prefix(quote + 1);
        if (!text.starts_with('"')) break;
        cell += '"';
        text.remove_prefix(1);
    }
    const std::string_view after = text.substr(0, text.find(delimiter));
    if (!without_blanks(after).empty()) {
        if (input.line() != first_line) throw unclosed();
        return false;
    }
    rest = text.substr(after.size());
    return true;
}

/// Removes one field, up to its delimiter. Returns whether blanks were taken off.
bool take_csv_field(TextInput& input, char delimiter, std::string_view& rest, std::string& cell) {
    const std::size_t length = rest.size();
    while (rest.starts_with(' ')) rest.remove_prefix(1);
    bool padded = false;
    if (!rest.starts_with('"') || !take_quoted_field(input, delimiter, rest, cell)) {
        const std::string_view field = rest.substr(0, rest.find(delimiter));
        cell = without_blanks(field);
        padded = length != rest.size() || cell.size() != field.size();
        rest.remove_prefix(field.size());
    }
    if (without_guard(cell).size() != cell.size()) cell.erase(0, 1);
    return padded;
}

void split_record(TextInput& input, char delimiter, std::string_view rest, CsvRecord& record) {
    record.line = input.line();
    record.padded.clear();
    std::size_t bytes = 0;
    for (std::size_t j = 0;; ++j) {
        if (j == max_columns || bytes > max_row_bytes) {
            throw input.error(fmt::format("the row is beyond the limit of {} columns or {} MB", max_columns,
                                          max_row_bytes >> 20U),
                              "check that this is a table with a row on each line");
        }
        if (j == record.cells.size()) record.cells.emplace_back();
        record.padded.push_back(take_csv_field(input, delimiter, rest, record.cells[j]));
        bytes += record.cells[j].size();
        if (rest.empty()) break;
        rest.remove_prefix(1);
    }
    record.cells.resize(record.padded.size());
}

}  // namespace

std::string_view without_blanks(std::string_view text) {
    constexpr std::string_view no_break_space = "\u00a0";
    const auto blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\0'; };
    while (!text.empty() && (blank(text.front()) || text.starts_with(no_break_space))) {
        text.remove_prefix(blank(text.front()) ? 1 : no_break_space.size());
    }
    while (!text.empty() && (blank(text.back()) || text.ends_with(no_break_space))) {
        text.remove_suffix(blank(text.back()) ? 1 : no_break_space.size());
    }
    return text;
}

std::size_t CsvRecord::filled() const {
    return cells.size() -
           static_cast<std::size_t>(std::count(cells.begin(), cells.end(), std::string_view()));
}

bool read_record(TextInput& input, char delimiter, CsvRecord& record) {
    while (const auto line = input.next()) {
        split_record(input, delimiter, *line, record);
        if (record.filled() > 0) return true;
    }
    return false;
}

CsvRecords::CsvRecords(TextInput input, const TextFormat& format) : input_(std::move(input)) {
    CsvLayout layout = find_layout(input_, format);
    delimiter_ = layout.delimiter;
    header_line_ = layout.header_line;
    warnings_ = std::move(layout.warnings);
    name_columns(std::move(layout.header));
    input_.release();
}

void CsvRecords::name_columns(std::vector<std::string> cells) {
    std::unordered_map<std::string, std::size_t> uses;
    std::string repeated;
    for (std::string& cell : cells) {
        const std::string number = std::to_string(header_.size() + 1);
        cell = without_blanks(cell);
        if (cell.empty()) cell = header_line_ == 0 ? number : "column " + number;
        std::string name = cell;
        while (uses[name] > 0) name = fmt::format("{} ({})", cell, ++uses[cell]);
        uses[name] = 1;
        if (name != cell && repeated.empty()) repeated = name;
        header_.push_back(std::move(name));
    }
    if (repeated.empty()) return;
    warnings_.push_back(
        fmt::format("column names repeat, so the later ones are numbered, as in {}", in_quotes(repeated)));
}

/// Whether `first` and all that follows are notes of one cell each, which it then reads.
bool CsvRecords::skip_footer(const CsvRecord& first) {
    if (first.cells.size() > 1) return false;
    for (CsvRecord note; read_record(input_, delimiter_, note);) {
        if (note.cells.size() > 1) return false;
    }
    warnings_.push_back(fmt::format("the text from line {} on ({}) is not a row and was skipped", first.line,
                                    in_quotes(first.cells.front())));
    return true;
}

bool CsvRecords::next(CsvRecord& row, bool empty_too) {
    while (true) {
        const auto line = input_.next();
        if (!line) return false;
        const bool blank = line->find_first_not_of(' ') == std::string_view::npos;
        split_record(input_, delimiter_, *line, row);
        if (row.filled() > 0 || (empty_too && !blank && row.cells.size() >= header_.size())) break;
    }
    while (row.cells.size() > header_.size() && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() == header_.size()) return true;
    if (skip_footer(row)) return false;
    throw InputError(
        {.file = input_.file(),
         .line = row.line,
         .cause = fmt::format("this row has {}, but the table has {}", counted(row.cells.size(), "cell"),
                              counted(header_.size(), "column")),
         .cure =
             row.cells.size() < header_.size()
                 ? "add the missing cells, or check whether the file was cut short"
                 : "put quotes around a cell that holds the delimiter, or set --delimiter or --header-line"});
}

CsvFile parse_csv(std::string_view bytes, const std::string& file, const TextFormat& format) {
    CsvRecords records(TextInput(memory_source(bytes), file), format);
    CsvFile csv{.header = records.header(), .delimiter = records.delimiter()};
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
