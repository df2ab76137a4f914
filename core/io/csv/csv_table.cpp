#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/io/csv/column_typing.hpp"
#include "core/io/csv/csv_records.hpp"
#include "core/io/formats.hpp"
#include "core/support/limits.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

bool heads_totals(std::string_view cell) {
    if (cell.ends_with(':')) cell.remove_suffix(1);
    const std::string word = lower_case(cell);
    return word == "total" || word == "totals" || word == "grand total" || word == "sum";
}

bool is_gap(const std::string& cell, const TextColumn& column) {
    const std::vector<std::string>& words = column.spelling.missing;
    return without_blanks(cell).empty() || cell == "?" ||
           std::find(words.begin(), words.end(), cell) != words.end();
}

class CsvTableReader final : public TableReader {
public:
    CsvTableReader(TextInput input, const TextFormat& format)
        : TableReader(input.file()),
          records_(std::move(input), format),
          typer_(format, records_.delimiter()),
          missing_words_(format.missing) {
        facts_.names = records_.header();
    }

private:
    [[nodiscard]] std::vector<std::string> format_warnings() const override {
        std::vector<std::string> messages = records_.warnings();
        if (const std::size_t line = records_.input().first_legacy_line(); line > 0) {
            messages.push_back(fmt::format("line {} is not UTF-8 and was read as Windows-1252", line));
        }
        if (totals_line_ > 0) {
            messages.push_back(
                fmt::format("line {} looks like a row of totals but is read as data; delete it if it is one",
                            totals_line_));
        }
        if (!padded_class_.empty()) messages.push_back(padded_class_);
        messages.insert(messages.end(), typer_.warnings().begin(), typer_.warnings().end());
        return messages;
    }

    [[nodiscard]] TextColumn empty_column(const ColumnRequest& request) const {
        TextColumn column{facts_.names[request.index], request.kind, request.spelling.value_or(Spelling())};
        std::vector<std::string>& words = column.spelling.missing;
        for (const std::string& word : missing_words_) {
            if (std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
        }
        return column;
    }

    /// Blanks around every cell of a column are layout; around some of them, they deserve a word.
    void note_padding(const CsvRecord& row, std::size_t j) {
        if (first_padding_.empty()) first_padding_ = row.padded;
        if (row.padded[j] == first_padding_[j] || !padded_class_.empty()) return;
        padded_class_ =
            fmt::format("line {}: some classes of {} have blanks around them, which were taken off", row.line,
                        in_quotes(facts_.names[j]));
    }

    Batch do_read(std::span<const ColumnRequest> requests, std::size_t most) override {
        std::vector<TextColumn> columns;
        std::vector<std::size_t> targets;
        for (const ColumnRequest& request : requests) {
            if (request.target) targets.push_back(columns.size());
            columns.push_back(empty_column(request));
        }
        std::vector<std::size_t> lines;
        std::size_t unlabelled = 0;
        std::size_t bytes = 0;
        const bool empty_too = keeps_empty_rows_ && targets.empty();
        for (CsvRecord row; lines.size() < most && records_.next(row, empty_too);) {
            const auto lacks = [&](std::size_t j) {
                return is_gap(row.cells[requests[j].index], columns[j]);
            };
            if (std::any_of(targets.begin(), targets.end(), lacks)) {
                ++unlabelled;
                continue;
            }
            lines.push_back(row.line);
            totals_line_ = heads_totals(row.cells.front()) ? row.line : 0;
            for (std::size_t j = 0; j < columns.size(); ++j) {
                const std::string& cell = row.cells[requests[j].index];
                columns[j].add(is_gap(cell, columns[j]) ? std::string_view() : cell);
                bytes += cell.size() + sizeof(std::uint32_t);
                if (requests[j].target) note_padding(row, requests[j].index);
            }
            check_table_size(file(), lines.size(), static_cast<double>(bytes));
        }
        return {typer_.type(std::move(columns), lines), unlabelled};
    }

    CsvRecords records_;
    ColumnTyper typer_;
    std::vector<std::string> missing_words_;
    std::vector<bool> first_padding_;
    std::string padded_class_;
    std::size_t totals_line_ = 0;  // the last row's, if it looks like totals
};

std::unique_ptr<TableReader> open_csv(TextInput input, const TextFormat& format) {
    return std::make_unique<CsvTableReader>(std::move(input), format);
}

}  // namespace

FileFormat csv_format() {
    return {"CSV, TSV", [](TextInput& /*input*/) { return true; }, open_csv};
}

}  // namespace mdcbench
