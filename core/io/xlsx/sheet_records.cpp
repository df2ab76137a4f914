#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/io/xlsx/sheet.hpp"
#include "core/support/phrases.hpp"
#include "core/table/dates.hpp"

namespace mdcbench {
namespace {

/// The filled cells of one column below the header.
class SheetColumn {
public:
    SheetColumn(std::span<SheetRow> rows, CellPlace header, std::size_t first_row, const std::string& file)
        : file_(file), column_(header.column) {
        const SheetRow& names = rows[header.row];
        const std::string letters = CellPlace{0, column_}.name();
        name_ = column_ < names.size() && !names[column_].text.empty()
                    ? names[column_].text
                    : letters.substr(0, letters.size() - 1);
        for (std::size_t i = first_row; i < rows.size(); ++i) {
            if (column_ >= rows[i].size()) continue;
            SheetCell& cell = rows[i][column_];
            if (!cell.text.empty() || cell.formula == Formula::no_result) cells_.emplace_back(i, &cell);
        }
    }

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool empty() const { return cells_.empty(); }

    /// A zero is a true result if other formulas of the column have results too.
    void check_formulas() const {
        const auto first_with = [&](Formula state) {
            return find([&](const SheetCell& cell) { return cell.formula == state; });
        };
        const Entry* unknown = first_with(Formula::no_result);
        if (unknown == nullptr && first_with(Formula::calculated) == nullptr)
            unknown = first_with(Formula::doubtful_zero);
        if (unknown != nullptr)
            refuse(*unknown, "has a formula that was never calculated",
                   "recalculate the workbook in a spreadsheet program, and save it");
    }

    /// A spreadsheet that expects the other order of day and month converts the dates that it can, wrongly,
    /// and leaves as text those with a day above 12.
    void check_dates() const {
        const auto is_date = [](const SheetCell& cell) { return cell.type == Type::date; };
        const auto has_late_day = [&](const SheetCell& cell) {
            return is_date(cell) && cell.text.substr(8, 2) > "12";
        };
        if (find(is_date) == nullptr || find(has_late_day) != nullptr) return;
        const Entry* text = find([](const SheetCell& cell) {
            const std::size_t digits = cell.text.find_first_not_of("0123456789");
            std::string dashed = cell.text;  // a date with dots is only read with the day first
            std::ranges::replace(dashed, '.', '-');
            return digits <= 2 && written_date(dashed, DateOrder::day_first).has_value() !=
                                      written_date(dashed, DateOrder::month_first).has_value();
        });
        if (text != nullptr) {
            refuse(*text,
                   "has a date as text, and no other date there has a day above 12, so a spreadsheet has "
                   "probably swapped their days and months",
                   "import the original file again with the right order of day and month");
        }
    }

    void check_text_numbers() const {
        const Entry* doubtful = find([](const SheetCell& cell) {
            return cell.type == Type::text && cell.text.find(',') != std::string::npos &&
                   written_number(cell.text, DecimalMark::point) &&
                   written_number(cell.text, DecimalMark::comma);
        });
        if (doubtful != nullptr) {
            refuse(*doubtful,
                   "has the text " + in_quotes(doubtful->second->text) +
                       ", whose comma may be a decimal mark or a thousands separator",
                   "set the decimal mark", {{"decimal", "point"}, {"decimal", "comma"}});
        }
    }

    /// The sheet knows that 12% beside 0.3 is 0.12, and that 1.25 days beside 7:30 are 30:00, which a reader
    /// of texts could not.
    void unify_formats(DecimalMark mark) const {
        const bool has_number =
            find([](const SheetCell& cell) { return cell.type == Type::number; }) != nullptr;
        const bool has_time = find([](const SheetCell& cell) { return cell.type == Type::time; }) != nullptr;
        for (const auto& [row, cell] : cells_) {
            const bool to_time = has_time && cell->type == Type::elapsed;
            if (!to_time && !(has_number && cell->type == Type::percent)) continue;
            *cell = number_cell(written_number(cell->text, mark).value_or(0),
                                {to_time ? NumberStyle::Kind::time : NumberStyle::Kind::plain}, false, mark);
        }
    }

private:
    using Formula = SheetCell::Formula;
    using Type = SheetCell::Type;
    using Entry = std::pair<std::size_t, SheetCell*>;  // with its row

    template <typename Test>
    [[nodiscard]] const Entry* find(const Test& test) const {
        const auto found =
            std::ranges::find_if(cells_, [&](const Entry& entry) { return test(*entry.second); });
        return found == cells_.end() ? nullptr : &*found;
    }

    [[noreturn]] void refuse(const Entry& entry, const std::string& cause, std::string cure,
                             std::vector<OptionHint> options = {}) const {
        throw InputError(
            {.file = file_,
             .line = entry.first + 1,
             .cause = fmt::format("cell {} in column {} {}", CellPlace{entry.first, column_}.name(),
                                  in_quotes(name_), cause),
             .cure = std::move(cure),
             .options = std::move(options)});
    }

    const std::string& file_;
    std::size_t column_;
    std::string name_;
    std::vector<Entry> cells_;
};

class SheetInput final : public RecordInput {
public:
    SheetInput(std::vector<SheetRow> rows, std::vector<std::size_t> columns, bool declared, Warnings warnings)
        : rows_(std::move(rows)),
          columns_(std::move(columns)),
          declared_(declared),
          warnings_(std::move(warnings)) {}

    [[nodiscard]] bool next(CsvRecord& record) override {
        if (row_ >= rows_.size()) return false;
        record.cells.clear();
        for (const std::size_t j : columns_)
            record.cells.push_back(j < rows_[row_].size() ? rows_[row_][j].text : "");
        record.forms.assign(record.cells.size(), CellForm::bare);
        record.line = record.last_line = ++row_;
        record.blank = record.cells.size() == 1 && record.cells[0].empty();
        record.hashed = !declared_ && record.cells[0].starts_with('#') && !starts_remark(record.cells[0]);
        for (const std::string& cell : record.cells) bytes_ += cell.size() + 1;
        return true;
    }
    void go_to_line(std::size_t line) override {
        row_ = line - 1;
        bytes_ = 0;
    }
    [[nodiscard]] std::size_t offset() const override { return bytes_; }
    [[nodiscard]] Warnings warnings() const override { return warnings_; }

private:
    std::vector<SheetRow> rows_;
    std::vector<std::size_t> columns_;
    bool declared_;
    Warnings warnings_;
    std::size_t row_ = 0;
    std::size_t bytes_ = 0;
};

/// Cells beside or below a declared table may have been meant to belong to it. Those above it are titles.
void note_outside_cells(const Sheet& sheet, const DeclaredTable& table, Warnings& warnings) {
    const auto& [first, last] = table.range;
    for (std::size_t i = first.row; i < sheet.rows.size(); ++i) {
        for (std::size_t j = 0; j < sheet.rows[i].size(); ++j) {
            const bool inside = i <= last.row + table.totals_rows && j >= first.column && j <= last.column;
            if (inside || sheet.rows[i][j].text.empty()) continue;
            warnings.push_back(
                {.kind = "outside_table",
                 .text = fmt::format("the sheet declares a table in {}:{}, so cells such as {} are not read",
                                     first.name(), last.name(), CellPlace{i, j}.name()),
                 .cure = "if they belong to it, resize the table"});
            return;
        }
    }
}

}  // namespace

std::unique_ptr<RecordInput> sheet_records(const SheetTable& table, const std::string& file,
                                           TextFormat& format, Warnings warnings) {
    Sheet& sheet = *table.sheet;
    const auto [first, last] = table.range();
    std::size_t header = first.row;
    if (table.declared != nullptr) {
        format.header_line = table.declared->header_line;
        if (sheet.tables.size() == 1) note_outside_cells(sheet, *table.declared, warnings);
    } else {
        header = undo_merges(sheet, format.header_line, file);
    }
    sheet.rows.resize(last.row + 1);
    const DecimalMark mark = format.decimal.value_or(DecimalMark::point);
    std::vector<std::size_t> visible;
    std::vector<std::string> hidden;
    for (std::size_t j = first.column; j <= last.column; ++j) {
        const SheetColumn column(sheet.rows, {header, j}, format.header_line == 0U ? header : header + 1,
                                 file);
        if (sheet.hidden[j]) {
            if (!column.empty()) hidden.push_back(column.name());
            continue;
        }
        visible.push_back(j);
        column.check_formulas();
        column.check_dates();
        if (!format.decimal) column.check_text_numbers();
        column.unify_formats(mark);
    }
    const std::string cure = "unhide those that are to be read";
    if (visible.empty()) throw InputError({.file = file, .cause = "all columns are hidden", .cure = cure});
    if (!hidden.empty())
        warnings.push_back({.kind = "hidden_columns",
                            .text = "hidden columns are left out: " + some_names(hidden),
                            .cure = cure});
    format.decimal = mark;
    auto records = std::make_unique<SheetInput>(std::move(sheet.rows), std::move(visible),
                                                table.declared != nullptr, std::move(warnings));
    records->file = file;
    if (table.declared != nullptr) records->first_line = first.row + 1;
    return records;
}

}  // namespace mdcbench
