#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/io/csv/csv_layout.hpp"
#include "core/io/csv/row_likeness.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"

namespace mdcbench {
namespace {

using Records = std::span<const CsvRecord>;

/// Passes over titles, which fill half of the columns at most, and over a line with gaps that stands
/// above a fuller line of words.
std::size_t header_index(Records sample, std::size_t used) {
    const auto names = [&](std::size_t i) {  // the column of row names may lack a name
        return sample[i].filled() + (sample[i].cells.front().empty() ? 1 : 0);
    };
    const auto is_title = [&](std::size_t i) {
        if (names(i) >= used) return false;
        const bool words_follow = std::ranges::none_of(sample[i + 1].cells, is_written_number);
        if (words_follow && sample[i + 1].filled() > sample[i].filled()) return true;
        return 2 * sample[i].filled() <= used;
    };
    std::size_t index = 0;
    while (index + 1 < sample.size() && is_title(index)) ++index;
    return index + 1 < sample.size() || index == 0 || names(index) >= used ? index : 0;
}

/// Whether the cells count up, as default column names and years do.
bool counts_up(const CsvRecord& record) {
    const auto cells = std::span(record.cells).subspan(record.cells.front().empty() ? 1 : 0);
    for (std::size_t j = 1; j < cells.size(); ++j) {
        const auto previous = plain_number(cells[j - 1]);
        if (!previous || plain_number(cells[j]) != *previous + 1) return false;
    }
    return cells.size() >= 3;
}

bool repeats_a_cell(const CsvRecord& record) {
    return std::set<std::string_view>(record.cells.begin(), record.cells.end()).size() < record.cells.size();
}

/// A line of numbers alone is a row. A line with texts needs a text that occurs again in its column, and more
/// evidence besides, since a column may be named after one of its classes.
bool is_surely_a_row(const CsvRecord& record, const RowLikeness& like) {
    if (like.texts == 0) return like.numbers > 0 && !counts_up(record);
    return like.oddities == 0 && like.known_texts > 0 &&
           (like.numbers > 0 || (like.known_texts > 1 && repeats_a_cell(record)));
}

bool may_be_a_row(const RowLikeness& like) {
    if (like.texts == 0) return like.numbers > 0 && like.known_numbers == like.numbers;
    if (like.numbers > like.words && like.known_numbers + like.known_texts > 0)
        return true;  // a row with a typing error
    return like.words == 0 && (like.numbers > 0 || (like.known_texts > 0 && like.oddities == 0));
}

class HeaderFinder {
public:
    HeaderFinder(Records sample, const TextFormat& format, CsvLayout& layout)
        : sample_(sample), format_(format), layout_(layout) {}

    std::size_t guess(std::size_t used) {
        std::size_t index = header_index(sample_, used);
        const bool headless = is_surely_a_row(sample_[index], likeness(index));
        // A first row with many gaps is no title.
        while (headless && index > 0 && is_row_with_gaps(index - 1)) --index;
        const std::size_t line = sample_[index].line;
        if (index > 0) {
            warn({.kind = "skipped_title",
                  .text = fmt::format("the text above line {} was skipped as a title", line),
                  .cells = in_quotes(sample_.front().cells.front()),
                  .cure = "if that is wrong, name the header's line",
                  .options = {{"header_line"}}});
        }
        for (const CsvRecord& title : sample_.first(index)) layout_.heading.push_back(title.cells);
        if (!headless) return take_header(index);
        warn({.kind = "no_header",
              .text = fmt::format("line {} looks like a row, so the columns are named 1, 2, ...", line),
              .cure = "if it is the header, say so",
              .options = {{"header_line", std::to_string(line)}}});
        return index;
    }

    std::size_t take_header(std::size_t index) {
        layout_.header_line = sample_[index].line;
        layout_.header = sample_[index].cells;
        layout_.header_may_be_a_row = may_be_a_row(likeness(index));
        if (layout_.header_may_be_a_row && !format_.header_line && index + 1 < sample_.size()) {
            warn({.kind = "header_like_row",
                  .text =
                      fmt::format("line {} is read as the header but looks like a row", layout_.header_line),
                  .cure = "if there is no header, say so",
                  .options = {{"header_line", "0"}}});
        }
        return skip_more_header(index + 1);
    }

private:
    [[nodiscard]] RowLikeness likeness(std::size_t index) const {
        return row_likeness(sample_[index], sample_.subspan(index + 1), format_.missing);
    }

    [[nodiscard]] bool is_row_with_gaps(std::size_t index) const {
        const RowLikeness like = likeness(index);
        return sample_[index].cells.size() == sample_[index + 1].cells.size() &&
               like.texts == like.known_texts;
    }

    /// Questions, units, types or codes may stand between the names and the rows.
    std::size_t skip_more_header(std::size_t first) {
        constexpr std::size_t most_lines = 4;
        std::size_t end = first;
        while (end < first + most_lines && end + 2 < sample_.size() &&
               sample_[end].fits(layout_.header.size()) && likeness(end).heads_columns()) {
            ++end;
        }
        if (end == first) return first;
        const std::string lines =
            end == first + 1 ? fmt::format("line {} looks", sample_[first].line)
                             : fmt::format("lines {} to {} look", sample_[first].line, sample_[end - 1].line);
        if (format_.header_line) {
            warn({.kind = "header_as_data",
                  .count = end - first,
                  .text = lines + " like more header, which is read as data",
                  .cure = "to skip it, do not name the header's line",
                  .options = {{"header_line"}}});
            return first;
        }
        warn({.kind = "skipped_header",
              .count = end - first,
              .text = lines + " like more header, which was skipped",
              .cure = "to read it as data, name the header's line",
              .options = {{"header_line", std::to_string(layout_.header_line)}}});
        for (std::size_t i = first; i < end; ++i) layout_.heading.push_back(sample_[i].cells);
        return end;
    }

    void warn(Warning warning) { layout_.warnings.push_back(std::move(warning)); }

    Records sample_;
    const TextFormat& format_;
    CsvLayout& layout_;
};

}  // namespace

std::size_t find_header(Records sample, std::size_t used, const TextFormat& format, CsvLayout& layout) {
    HeaderFinder finder(sample, format, layout);
    if (!format.header_line) return finder.guess(used);
    return *format.header_line > 0 ? finder.take_header(0) : 0;
}

}  // namespace mdcbench
