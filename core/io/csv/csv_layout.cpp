#include "core/io/csv/csv_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/io/csv/row_likeness.hpp"
#include "core/io/formats.hpp"
#include "core/support/limits.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/table/dates.hpp"

namespace mdcbench {
namespace {

using Sample = std::vector<CsvRecord>;

void refuse_binary(const TextInput& input) {
    const std::string_view start = input.head().substr(0, 1024);
    const auto controls = std::count_if(start.begin(), start.end(), [](char c) { return c > 0 && c < '\b'; });
    if (controls > 4 || start.substr(0, 4).find('\0') != std::string_view::npos) {
        throw input.error("this is not a text file, or it is UTF-16 without a byte-order mark",
                          "give " + data_file_phrase() + ", or name its encoding",
                          {{"encoding", "UTF-16LE"}});
    }
}

/// The first records from `line` on. A fault ends the sample, since the delimiter may be the wrong one;
/// if it is the right one, reading the rows meets the fault again.
Sample sample_records(RecordInput& input, std::size_t line) {
    constexpr std::size_t most_records = 200;
    constexpr std::size_t enough_bytes = std::size_t{256} << 10U;
    constexpr std::size_t most_bytes = max_row_bytes / 4;
    input.go_to_line(line);
    Sample sample;
    try {
        std::size_t records = 0;  // a long comment must not fill the sample
        for (CsvRecord record; records < most_records && sample.size() < 50 * most_records &&
                               input.offset() < (records < 5 ? most_bytes : enough_bytes) &&
                               input.next_filled(record);) {
            sample.push_back(record);
            if (!record.hashed) ++records;
        }
    } catch (const InputError&) {
        return sample;
    }
    return sample;
}

struct CommonWidth {
    std::size_t cells = 0;
    std::ptrdiff_t lead = 0;  ///< the records that have it, less those that do not
};

/// Lines that start with # are counted only if there are hardly any others.
CommonWidth common_width(const Sample& sample) {
    const auto plain = std::ranges::count(sample, false, &CsvRecord::hashed);
    const std::ptrdiff_t voters = plain >= 2 ? plain : std::ssize(sample);
    std::map<std::size_t, std::ptrdiff_t> counts;
    for (const CsvRecord& record : sample) {
        if (plain < 2 || !record.hashed) ++counts[record.cells.size()];
    }
    CommonWidth common{.lead = -voters};
    for (const auto& [cells, records] : counts) {
        if (2 * records - voters >= common.lead) common = {cells, 2 * records - voters};
    }
    return common;
}

/// The delimiter that splits most records into equally many cells, and fewest otherwise. The comma loses a
/// tie with the tab and the semicolon, as it also turns up in names and numbers.
char likeliest_delimiter(DelimitedInput& input, std::size_t line) {
    char best = ',';
    std::optional<std::ptrdiff_t> best_lead;
    for (const char delimiter : {'\t', ';', ',', '|'}) {
        input.delimiter = delimiter;
        const CommonWidth common = common_width(sample_records(input, line));
        if (common.cells > 1 && common.lead > best_lead) {
            best = delimiter;
            best_lead = common.lead;
        }
    }
    return best;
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

/// Whether the first cells of rows start with #, as colours and order numbers do.
bool has_hashed_rows(std::span<const CsvRecord> sample, std::size_t width) {
    const auto first = std::ranges::find(sample, false, &CsvRecord::hashed);
    if (first == sample.end()) return true;
    std::size_t remarks = 0;
    std::size_t others = 0;
    for (const CsvRecord& record : std::span(first, sample.end())) {
        if (record.hashed && record.fits(width) && (record.filled() > 1 || width == 1))
            ++(record.remark ? remarks : others);
    }
    return 2 * remarks >= sample.size() || (others >= 2 && 10 * others >= sample.size());
}

/// Takes the comments out of the sample. The last one above the table stays if it names the columns.
void remove_comments(Sample& sample, std::size_t used, const TextFormat& format, CsvLayout& layout) {
    const std::size_t width = common_width(sample).cells;
    layout.has_comments = !has_hashed_rows(sample, width);
    if (!layout.has_comments) return;
    const auto first = std::ranges::find(sample, false, &CsvRecord::hashed);
    Sample kept;
    std::copy_if(first, sample.end(), std::back_inserter(kept),
                 [&](const CsvRecord& record) { return !layout.is_comment(record, width, format); });
    if (format.header_line.value_or(0) > 0) {
        if (first != sample.begin()) kept.insert(kept.begin(), sample.front());
    } else if (first != sample.begin()) {
        const CsvRecord& last = *std::prev(first);
        const bool fills_table = last.filled() >= used && last.fits(width);
        if (fills_table &&
            row_likeness(kept.front(), std::span(kept).subspan(1), format.missing).oddities == 0)
            kept.insert(kept.begin(), last);
        if (kept.front().line != sample.front().line) {
            layout.warnings.push_back(
                {.kind = "skipped_comments",
                 .text = fmt::format("the comments above line {} were skipped", kept.front().line),
                 .cells = in_quotes(sample.front().cells.front())});
        }
    }
    sample = std::move(kept);
}

/// R quotes every name and text, and nothing else.
bool quotes_all_text(const CsvRecord& header, std::span<const CsvRecord> rows) {
    const auto has_bare = [](const CsvRecord& record, const auto& is_text) {
        for (std::size_t j = 0; j < record.cells.size(); ++j) {
            if (record.forms[j] != CellForm::quoted && is_text(record.cells[j])) return true;
        }
        return false;
    };
    const auto is_word = [](const std::string& cell) {
        return !stands_for_no_number(cell) && cell != "TRUE" && cell != "FALSE" && !is_written_number(cell) &&
               !is_written_date(cell);
    };
    return !has_bare(header, [](const std::string& name) { return !name.empty(); }) &&
           std::ranges::none_of(rows, [&](const CsvRecord& row) { return has_bare(row, is_word); });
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

std::unique_ptr<RecordInput> open_delimited(TextInput input, TextFormat& format) {
    refuse_binary(input);
    const std::string first(input.next().value_or("").substr(0, 6));
    const bool hint = first.size() == 5 && lower_case(first).starts_with("sep=");  // as Excel writes it
    auto records = std::make_unique<DelimitedInput>(std::move(input));
    records->first_line = hint ? 2 : 1;
    records->delimiter = format.delimiter ? *format.delimiter
                         : hint           ? first.back()
                                          : likeliest_delimiter(*records, format.header_line.value_or(1));
    return records;
}

CsvLayout find_layout(RecordInput& input, const TextFormat& format) {
    const std::size_t start = std::max(format.header_line.value_or(1), input.first_line);
    CsvLayout layout{.delimiter = input.delimiter};
    Sample sample = sample_records(input, start);
    if (sample.empty()) {
        input.go_to_line(start);
        if (!input.next_filled(sample.emplace_back())) {
            throw InputError(
                {.file = input.file,
                 .cause = start > 2 ? "nothing is on the header line or below it" : "the file is empty",
                 .cure = "give a table with a header and rows"});
        }
    }
    const std::vector<bool> used = used_columns(sample);
    const auto used_count = static_cast<std::size_t>(std::count(used.begin(), used.end(), true));
    remove_comments(sample, used_count, format, layout);
    const std::size_t first_row = find_header(sample, used_count, format, layout);
    const std::span<const CsvRecord> rows = std::span(sample).subspan(first_row);
    if (layout.header_line == 0) {
        layout.header.resize(rows.front().cells.size());
        input.go_to_line(rows.front().line);
    } else {
        layout.quotes_all_text = quotes_all_text(sample[first_row - 1], rows);
        input.go_to_line(sample[first_row - 1].last_line + 1);
    }
    if (layout.header_line > 0 && lacks_row_name_cell(layout.header.size(), rows)) {
        layout.header.emplace(layout.header.begin());
        layout.warnings.push_back({.kind = "row_names",
                                   .text = "the header is one name short, so the first column is taken for "
                                           "row names, as R writes them"});
    }
    const auto last_is_unused = [&] {
        const std::size_t last = layout.header.size() - 1;
        return last > 0 && layout.header[last].empty() && (last >= used.size() || !used[last]);
    };
    while (last_is_unused()) layout.header.pop_back();
    return layout;
}

}  // namespace mdcbench
