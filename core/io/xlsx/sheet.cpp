#include "core/io/xlsx/sheet.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/support/limits.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_sheet_rows = 1'048'576;
constexpr std::size_t most_sheet_columns = 16'384;

/// From 0.
struct CellPlace {
    std::size_t row = 0;
    std::size_t column = 0;
};

class SheetReader {
public:
    SheetReader(const Package& package, const WorkbookContext& context)
        : package_(package), context_(context) {}

    Sheet read(const pugi::xml_node& worksheet) {
        CellPlace place;
        for (const pugi::xml_node& row : worksheet.child("sheetData").children("row")) {
            if (const pugi::xml_attribute number = row.attribute("r"))
                place.row = std::size_t{number.as_uint()} - 1;
            place.column = 0;
            for (const pugi::xml_node& cell : row.children("c")) {
                if (const pugi::xml_attribute name = cell.attribute("r")) place = place_of(name.value());
                put(place, text_of(cell));
                ++place.column;
            }
            ++place.row;
        }
        const auto fullest =
            std::max_element(sheet_.rows.begin(), sheet_.rows.end(),
                             [](const auto& a, const auto& b) { return filled(a) < filled(b); });
        const auto header = static_cast<std::size_t>(fullest - sheet_.rows.begin());
        for (const pugi::xml_node& merge : worksheet.child("mergeCells").children("mergeCell"))
            spread(merge.attribute("ref").value(), header);
        return std::move(sheet_);
    }

private:
    static std::size_t filled(const std::vector<std::string>& row) {
        return row.size() - static_cast<std::size_t>(std::count(row.begin(), row.end(), std::string()));
    }

    /// Reads a name such as B12.
    [[nodiscard]] CellPlace place_of(std::string_view name) const {
        std::size_t column = 0;
        for (; !name.empty() && name.front() >= 'A' && name.front() <= 'Z' && column <= most_sheet_columns;
             name.remove_prefix(1))
            column = 26 * column + static_cast<std::size_t>(name.front() - 'A') + 1;
        const double row = plain_number(take_digits(name)).value_or(0);
        if (!name.empty() || column == 0 || row < 1 || row > most_sheet_rows) throw package_.damaged();
        return {static_cast<std::size_t>(row) - 1, column - 1};
    }

    std::string text_of(const pugi::xml_node& cell) {
        const std::string_view type = cell.attribute("t").value();
        const std::string_view value = cell.child_value("v");
        if (!cell.child("f").empty()) {
            // A library that writes formulas stores no result, or a zero.
            const bool unknown =
                (value.empty() && type != "str") || (context_.awaits_calculation && value == "0");
            if (unknown && sheet_.uncalculated.empty())
                sheet_.uncalculated = cell.attribute("r").as_string("?");
        }
        if (type == "inlineStr") return noted(string_item_text(cell.child("is")));
        if (value.empty()) return {};
        if (type == "e") return "?";
        if (type == "b") return value == "0" || value == "false" ? "FALSE" : "TRUE";
        if (type == "str" || type == "d") return noted(std::string(value));
        if (type == "s") {
            const std::size_t index = cell.child("v").text().as_uint();
            if (index >= context_.strings.size()) throw package_.damaged();
            return noted(context_.strings[index]);
        }
        const std::optional<double> number = plain_number(trim(value));
        if (!number) return std::string(value);
        const std::size_t style = cell.attribute("s").as_uint();
        return number_cell_text(*number,
                                style < context_.styles.size() ? context_.styles[style] : NumberStyle(),
                                context_.dates_from_1904, context_.mark);
    }

    /// A line break within a cell becomes a blank, so that the line of a message is the row of the sheet.
    std::string noted(std::string text) {
        std::replace_if(
            text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
        text = std::string(trim(text));
        if (sheet_.doubtful_number.empty() && text.find(',') != std::string::npos &&
            written_number(text, DecimalMark::point) && written_number(text, DecimalMark::comma)) {
            sheet_.doubtful_number = text;
        }
        return text;
    }

    void put(CellPlace place, std::string text) {
        if (text.empty()) return;
        if (place.row >= most_sheet_rows || place.column >= most_sheet_columns) throw package_.damaged();
        sheet_.first_column =
            sheet_.rows.empty() ? place.column : std::min(sheet_.first_column, place.column);
        sheet_.end_column = std::max(sheet_.end_column, place.column + 1);
        sheet_.rows.resize(std::max(sheet_.rows.size(), place.row + 1));
        std::vector<std::string>& row = sheet_.rows[place.row];
        bytes_ += text.size() + sizeof(std::string) * (place.column + 1 - std::min(row.size(), place.column));
        check_table_size(package_.file(), sheet_.rows.size(),
                         static_cast<double>(bytes_ + sheet_.rows.size() * sheet_.end_column));
        row.resize(std::max(row.size(), place.column + 1));
        row[place.column] = std::move(text);
    }

    /// A merged title, note or name of a group of columns stays in its first cell. Below the header, a value
    /// fills its whole range.
    void spread(std::string_view range, std::size_t header) {
        const std::size_t colon = range.find(':');
        if (colon == std::string_view::npos) return;
        const CellPlace first = place_of(range.substr(0, colon));
        const CellPlace last = place_of(range.substr(colon + 1));
        if (first.row >= sheet_.rows.size() || first.column >= sheet_.rows[first.row].size()) return;
        if (filled(sheet_.rows[first.row]) == 1 && last.column > first.column) return;
        const std::string value = sheet_.rows[first.row][first.column];
        const std::size_t end =
            first.row > header ? std::min(last.column + 1, sheet_.end_column) : first.column + 1;
        for (std::size_t i = first.row; i <= std::min(last.row, sheet_.rows.size() - 1); ++i) {
            for (std::size_t j = first.column; j < end; ++j) put({i, j}, value);
        }
    }

    const Package& package_;
    const WorkbookContext& context_;
    Sheet sheet_;
    std::size_t bytes_ = 0;
};

}  // namespace

Sheet read_sheet(const Package& package, const std::string& path, const WorkbookContext& context) {
    const pugi::xml_document document = package.part(path);
    return SheetReader(package, context).read(document.document_element());
}

}  // namespace mdcbench
