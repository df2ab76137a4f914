#include "core/io/csv/csv_fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/csv/csv_write.hpp"
#include "core/support/limits.hpp"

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

/// Removes one field, up to its delimiter.
CellForm take_csv_field(TextInput& input, char delimiter, bool may_quote, std::string_view& rest,
                        std::string& cell) {
    const std::size_t length = rest.size();
    while (rest.starts_with(' ')) rest.remove_prefix(1);
    CellForm form = CellForm::quoted;
    if (!may_quote || !rest.starts_with('"') || !take_quoted_field(input, delimiter, rest, cell)) {
        const std::string_view field = rest.substr(0, rest.find(delimiter));
        cell = without_blanks(field);
        form = length != rest.size() || cell.size() != field.size() ? CellForm::padded : CellForm::bare;
        rest.remove_prefix(field.size());
    }
    if (without_guard(cell).size() != cell.size()) cell.erase(0, 1);
    return form;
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
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, std::string_view()));
}

bool CsvRecord::fits(std::size_t width) const {
    return cells.size() >= width &&
           std::all_of(cells.begin() + static_cast<std::ptrdiff_t>(width), cells.end(),
                       [](const std::string& cell) { return cell.empty(); });
}

bool starts_remark(std::string_view line) {
    return line.starts_with("# ") || line.starts_with("##");
}

bool DelimitedInput::next(CsvRecord& record) {
    const auto line = input_.next();
    if (!line) return false;
    std::string_view rest = *line;
    record.line = input_.line();
    record.blank = rest.find_first_not_of(' ') == std::string_view::npos;
    record.hashed = rest.starts_with('#');
    record.remark = starts_remark(rest);
    record.forms.clear();
    // An odd quote in a comment must not take the lines below with it.
    const bool may_quote = !record.remark || std::count(rest.begin(), rest.end(), '"') % 2 == 0;
    std::size_t bytes = 0;
    for (std::size_t j = 0;; ++j) {
        if (j == max_columns || bytes > max_row_bytes) {
            throw input_.error(fmt::format("the row is beyond the limit of {} columns or {} MB", max_columns,
                                           max_row_bytes >> 20U),
                               "check that this is a table with a row on each line");
        }
        if (j == record.cells.size()) record.cells.emplace_back();
        record.forms.push_back(take_csv_field(input_, delimiter, may_quote, rest, record.cells[j]));
        bytes += record.cells[j].size();
        if (rest.empty()) break;
        rest.remove_prefix(1);
    }
    record.cells.resize(record.forms.size());
    record.last_line = input_.line();
    return true;
}

void DelimitedInput::go_to_line(std::size_t line) {
    input_.rewind();
    while (input_.line() + 1 < line && input_.next()) {
    }
}

bool RecordInput::next_filled(CsvRecord& record) {
    while (next(record)) {
        if (record.filled() > 0) return true;
    }
    return false;
}

}  // namespace mdcbench
