#include "core/io/csv/csv_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/io/csv/csv_records.hpp"
#include "core/io/formats.hpp"
#include "core/support/limits.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

using Sample = std::vector<CsvRecord>;

void refuse_other_formats(const TextInput& input) {
    const std::string_view head = input.head();
    if (head.starts_with("PK\x03\x04") || head.starts_with("\xd0\xcf\x11\xe0")) {
        throw input.error(
            "this is a spreadsheet workbook (.xlsx, .xls, .ods) or a zip archive, which is not read",
            "export the sheet with File > Save As > CSV UTF-8, or unpack the archive");
    }
    const std::string_view start = head.substr(0, 1024);
    const auto controls = std::count_if(start.begin(), start.end(), [](char c) { return c > 0 && c < '\b'; });
    if (controls > 4 || start.substr(0, 4).find('\0') != std::string_view::npos) {
        throw input.error("this is not a text file, or it is UTF-16 without a byte-order mark",
                          "save the table as CSV in UTF-8, or give " + data_file_phrase());
    }
}

void go_to_line(TextInput& input, std::size_t line) {
    input.rewind();
    while (input.line() + 1 < line && input.next()) {
    }
}

/// The first records from `line` on. A fault ends the sample, since the delimiter may be the wrong one;
/// if it is the right one, reading the rows meets the fault again.
Sample sample_records(TextInput& input, std::size_t line, char delimiter) {
    constexpr std::size_t most_records = 200;
    constexpr std::size_t enough_bytes = std::size_t{256} << 10U;
    constexpr std::size_t most_bytes = max_row_bytes / 4;
    go_to_line(input, line);
    Sample sample;
    try {
        for (CsvRecord record; sample.size() < most_records &&
                               input.offset() < (sample.size() < 5 ? most_bytes : enough_bytes) &&
                               read_record(input, delimiter, record);) {
            sample.push_back(record);
        }
    } catch (const InputError&) {
        return sample;
    }
    return sample;
}

struct CommonWidth {
    std::size_t cells = 0;
    std::size_t records = 0;
};

CommonWidth common_width(const Sample& sample) {
    std::map<std::size_t, std::size_t> counts;
    for (const CsvRecord& record : sample) ++counts[record.cells.size()];
    CommonWidth common;
    for (const auto& [cells, records] : counts) {
        if (records >= common.records) common = {cells, records};
    }
    return common;
}

/// The delimiter that splits most records into equally many cells, and fewest otherwise. The comma loses a
/// tie with the tab and the semicolon, as it also turns up in names and numbers.
char likeliest_delimiter(TextInput& input, std::size_t line) {
    char best = ',';
    std::optional<std::ptrdiff_t> best_lead;
    for (const char delimiter : {'\t', ';', ',', '|'}) {
        const Sample sample = sample_records(input, line, delimiter);
        const CommonWidth common = common_width(sample);
        const std::ptrdiff_t lead = 2 * static_cast<std::ptrdiff_t>(common.records) - std::ssize(sample);
        if (common.cells > 1 && lead > best_lead) {
            best = delimiter;
            best_lead = lead;
        }
    }
    return best;
}

std::size_t number_cells(const CsvRecord& record) {
    return static_cast<std::size_t>(
        std::count_if(record.cells.begin(), record.cells.end(), [](const auto& cell) {
            return written_number(cell, DecimalMark::point) || written_number(cell, DecimalMark::comma);
        }));
}

/// Per column, whether a record of the common width has something in it.
std::vector<bool> used_columns(const Sample& sample) {
    std::vector<bool> used(common_width(sample).cells);
    for (const CsvRecord& record : sample) {
        if (record.cells.size() != used.size()) continue;
        for (std::size_t j = 0; j < used.size(); ++j) used[j] = used[j] || !record.cells[j].empty();
    }
    return used;
}

/// Passes over titles, which fill half of the columns at most, and over a line with gaps that stands
/// above a fuller line of words.
std::size_t header_index(const Sample& sample, std::size_t used) {
    const auto names = [&](std::size_t i) {  // the column of row names may lack a name
        return sample[i].filled() + (sample[i].cells.front().empty() ? 1 : 0);
    };
    const auto is_title = [&](std::size_t i) {
        if (names(i) >= used) return false;
        const bool words_follow = number_cells(sample[i + 1]) == 0;
        if (words_follow && sample[i + 1].filled() > sample[i].filled()) return true;
        return 2 * sample[i].filled() <= used;
    };
    std::size_t index = 0;
    while (index + 1 < sample.size() && is_title(index)) ++index;
    return index + 1 < sample.size() || index == 0 || names(index) >= used ? index : 0;
}

/// Numbers alone are data, unless they count up as default column names and years do.
bool holds_data(const CsvRecord& record) {
    if (number_cells(record) < record.filled()) return false;
    const std::span<const std::string> cells =
        std::span(record.cells).subspan(record.cells.front().empty() ? 1 : 0);
    for (std::size_t j = 1; j < cells.size(); ++j) {
        const auto previous = plain_number(cells[j - 1]);
        if (!previous || plain_number(cells[j]) != *previous + 1) return true;
    }
    return cells.size() < 3;
}

/// Whether `record` has a number wherever the row below it has one, as a row of data would.
bool resembles_row(const CsvRecord& record, const CsvRecord& below) {
    return number_cells(record) > 0 && number_cells(record) >= number_cells(below) &&
           number_cells(record) < record.filled();
}

/// Chooses the header and returns its index in the sample, or that of the first row if there is none.
std::size_t guess_header(const Sample& sample, std::size_t used, CsvLayout& layout) {
    const std::size_t index = header_index(sample, used);
    const CsvRecord& record = sample[index];
    if (index > 0) {
        layout.warnings.push_back(
            fmt::format("the text above line {} ({}) was skipped as a title; --header-line overrides this",
                        record.line, in_quotes(sample.front().cells.front())));
    }
    if (holds_data(record)) {
        layout.warnings.push_back(
            fmt::format("line {0} holds only numbers, so the columns are named 1, 2, ...; use --header-line "
                        "{0} if it is the header",
                        record.line));
        return index;
    }
    layout.header_line = record.line;
    if (index + 1 < sample.size() && resembles_row(record, sample[index + 1])) {
        layout.warnings.push_back(fmt::format(
            "line {} is read as the header but looks like a row; use --header-line 0 if there is no header",
            record.line));
    }
    return index;
}

/// R's write.table gives the column of row names no cell in the header.
bool lacks_row_name_cell(std::size_t header_cells, std::span<const CsvRecord> rows) {
    std::set<std::string_view> row_names;
    for (const CsvRecord& row : rows) {
        const bool one_more = row.cells.size() == header_cells + 1 && !row.cells.back().empty();
        if (!one_more || !row_names.insert(row.cells.front()).second) return false;
    }
    return rows.size() > 1;
}

}  // namespace

CsvLayout find_layout(TextInput& input, const TextFormat& format) {
    refuse_other_formats(input);
    std::size_t start = format.header_line.value_or(1);
    std::optional<char> delimiter = format.delimiter;
    if (const std::string_view first = input.next().value_or("");
        first.size() == 5 && lower_case(first).starts_with("sep=")) {
        delimiter = delimiter.value_or(first.back());  // Excel's hint
        start = std::max<std::size_t>(start, 2);
    }
    CsvLayout layout{.delimiter = delimiter ? *delimiter : likeliest_delimiter(input, start)};
    Sample sample = sample_records(input, start, layout.delimiter);
    if (sample.empty()) {
        go_to_line(input, start);
        if (!read_record(input, layout.delimiter, sample.emplace_back())) {
            throw InputError(
                {.file = input.file(),
                 .cause = start > 2 ? "nothing is on the header line or below it" : "the file is empty",
                 .cure = "give a table with a header and rows"});
        }
    }
    const std::vector<bool> used = used_columns(sample);
    std::size_t index = 0;
    if (!format.header_line) {
        index = guess_header(sample, static_cast<std::size_t>(std::count(used.begin(), used.end(), true)),
                             layout);
    } else if (*format.header_line > 0) {
        layout.header_line = sample.front().line;
    }
    go_to_line(input, sample[index].line);
    if (CsvRecord header; layout.header_line > 0 && read_record(input, layout.delimiter, header)) {
        layout.header = std::move(header.cells);
    } else {
        layout.header.resize(sample[index].cells.size());
    }
    if (lacks_row_name_cell(layout.header.size(), std::span(sample).subspan(index + 1))) {
        layout.header.emplace(layout.header.begin());
        layout.warnings.emplace_back(
            "the header is one name short, so the first column is taken for row names, as R writes them");
    }
    const auto last_is_unused = [&] {
        const std::size_t last = layout.header.size() - 1;
        return last > 0 && layout.header[last].empty() && (last >= used.size() || !used[last]);
    };
    while (last_is_unused()) layout.header.pop_back();
    return layout;
}

}  // namespace mdcbench
