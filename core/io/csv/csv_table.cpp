#include <algorithm>
#include <utility>

#include "core/io/csv/column_typing.hpp"
#include "core/io/csv/csv_records.hpp"
#include "core/io/csv/summary_rows.hpp"
#include "core/io/formats.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/unicode.hpp"
#include "core/table/same_values.hpp"

namespace mdcbench {
namespace {

bool is_gap(const std::string& cell, const TextColumn& column) {
    if (without_blanks(cell).empty() || cell == "?") return true;
    const std::vector<std::string>& words = column.spelling.missing;
    if (is_among(cell, words)) return true;
    if (words.empty() || column.request.kind == ColumnKind::nominal) return false;
    // -999 also stands for -999.0 and -999,0, but 1 does not for 1,000, which may be a thousand.
    const std::optional<double> number = written_number(cell, DecimalMark::point)
                                             ? plain_number(cell)
                                             : written_number(cell, DecimalMark::comma);
    return number &&
           std::ranges::any_of(words, [&](const std::string& word) { return plain_number(word) == number; });
}

/// The columns at the left that have no name, or the name that pandas or readr gives to such a column.
std::vector<std::size_t> row_label_columns(const CsvLayout& layout) {
    std::vector<std::size_t> columns;
    for (const std::string& name : layout.header) {
        if (!name.empty() && !name.starts_with("Unnamed: 0") && name != "...1") return columns;
        columns.push_back(columns.size());
    }
    return {};
}

/// Whether a target has one class at most in the listed rows, so that a blank may mean "not ticked".
bool may_hold_ticks(const TextColumn& column, std::span<const std::size_t> rows) {
    std::string_view first;
    for (const std::size_t i : rows) {
        const std::string_view cell = column.cell(i);
        if (cell.empty() || cell == first || marks_missing_text(cell)) continue;
        if (!first.empty() && loose_key(cell) != loose_key(first)) return false;
        first = cell;
    }
    return true;
}

/// Takes the rows out of `rows` that lack every target, or lack one and have nothing else, as a note below
/// the table does. If a target may hold ticks, a row without any stays, unless it could be such a note.
void remove_unlabelled(std::span<const TextColumn> columns, std::vector<std::size_t>& rows) {
    std::size_t targets = 0;
    bool ticks = false;
    for (const TextColumn& column : columns) {
        targets += column.request.target ? 1 : 0;
        ticks = ticks || (column.request.target && may_hold_ticks(column, rows));
    }
    const std::size_t least_others = std::min<std::size_t>(2, columns.size() - targets);
    std::erase_if(rows, [&](std::size_t i) {
        std::size_t classes = 0;
        std::size_t others = 0;
        for (const TextColumn& column : columns) {
            if (!column.cell(i).empty()) ++(column.request.target ? classes : others);
            if (classes == targets) return false;
        }
        return classes > 0 ? others == 0 && !ticks : !ticks || others < least_others;
    });
}

class CsvTableReader final : public TableReader {
public:
    CsvTableReader(std::unique_ptr<RecordInput> input, const TextFormat& format)
        : TableReader(input->file),
          records_(std::move(input), format),
          typer_(format, records_.layout().delimiter),
          missing_words_(format.missing) {
        take_names();
    }

    void expect(std::span<const std::string> names) override {
        records_.expect(names);
        take_names();
    }

    [[nodiscard]] Warnings warnings() const override {
        Warnings found = records_.warnings();
        extend(found, typer_.warnings());
        return found;
    }

private:
    void take_names() {
        facts_.names = records_.header();
        facts_.row_labels = row_label_columns(records_.layout());
        has_bare_na_.resize(facts_.names.size());
    }

    [[nodiscard]] TextColumn empty_column(const ColumnRequest& request) const {
        TextColumn column{facts_.names[request.index], request};
        for (const std::string& word : missing_words_) add_once(column.spelling.missing, word);
        return column;
    }

    /// In a file that quotes all its text, a bare NA is a missing cell.
    void clear_bare_na(CsvRecord& row) {
        if (!records_.layout().quotes_all_text) return;
        for (std::size_t j = 0; j < row.cells.size(); ++j) {
            if (row.forms[j] == CellForm::quoted || row.cells[j] != "NA") continue;
            row.cells[j].clear();
            has_bare_na_[j] = true;
        }
    }

    void record_bare_na(std::span<const ColumnRequest> requests, Table& table) const {
        for (std::size_t j = 0; j < requests.size(); ++j) {
            if (has_bare_na_[requests[j].index] && !is_among("NA", table.columns[j].categories))
                add_once(table.columns[j].spelling.missing, "NA");
        }
    }

    /// Returns the bytes that it adds.
    static std::size_t add_row(const CsvRecord& row, std::span<TextColumn> columns) {
        std::size_t bytes = 0;
        for (TextColumn& column : columns) {
            const std::string& cell = row.cells[column.request.index];
            column.add(is_gap(cell, column) ? std::string_view() : cell);
            bytes += cell.size() + sizeof(std::uint32_t);
        }
        return bytes;
    }

    Batch do_read(std::span<const ColumnRequest> requests, std::size_t most) override {
        std::vector<TextColumn> columns =
            mapped(requests, [&](const ColumnRequest& request) { return empty_column(request); });
        std::vector<std::size_t> lines;
        std::vector<std::size_t> places;
        SummaryRows summaries;
        std::size_t bytes = 0;
        const bool has_targets = std::ranges::any_of(requests, &ColumnRequest::target);
        const bool may_summarise = most == all && !records_.header_is_known();
        for (CsvRecord row; lines.size() < most && records_.next(row, keeps_empty_rows_ && !has_targets);) {
            clear_bare_na(row);
            if (may_summarise) summaries.see(row);
            places.push_back(lines.size() + records_.empty_rows_passed());
            lines.push_back(row.line);
            bytes += add_row(row, columns);
            check_table_size(file(), lines.size(), static_cast<double>(bytes));
        }
        const SummaryRows::Found found = summaries.find(columns);
        std::vector<std::size_t> rows;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            if (may_summarise && found.certain[i]) {
                records_.note_totals(lines[i]);
            } else {
                rows.push_back(i);
            }
        }
        Batch batch{.unlabelled = rows.size()};
        if (has_targets) remove_unlabelled(columns, rows);
        batch.unlabelled -= rows.size();
        if (!rows.empty() && found.doubtful == rows.back() && !records_.header_was_named()) {
            throw InputError({.line = lines.back(),
                              .cause = "this row may hold totals or averages",
                              .cure = "delete it if it does; if it is data, name the header's line",
                              .options = {{"header_line", std::to_string(records_.layout().header_line)}}});
        }
        if (rows.size() < lines.size()) {
            for (TextColumn& column : columns) column.keep_rows(rows);
        }
        batch.places = mapped(rows, [&](std::size_t i) { return places[i]; });
        batch.table = typer_.type(std::move(columns), mapped(rows, [&](std::size_t i) { return lines[i]; }));
        record_bare_na(requests, batch.table);
        return batch;
    }

    CsvRecords records_;
    ColumnTyper typer_;
    std::vector<std::string> missing_words_;
    std::vector<bool> has_bare_na_;  // per column of the file
};

}  // namespace

std::unique_ptr<TableReader> open_table(std::unique_ptr<RecordInput> records, const TextFormat& format) {
    return std::make_unique<CsvTableReader>(std::move(records), format);
}

FileFormat csv_format() {
    return {.name = "CSV, TSV",
            .recognises = [](TextInput& /*input*/) { return true; },
            .records = open_delimited};
}

}  // namespace mdcbench
