// Excel workbooks. The rows of one table become records. Its header, unless the workbook declares it, and the
// kinds of its columns are found as in a CSV file.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/io/formats.hpp"
#include "core/io/xlsx/sheet.hpp"
#include "core/support/lists.hpp"
#include "core/support/phrases.hpp"

namespace mdcbench {
namespace {

std::string linked_path(const PartLinks& links, std::string_view type) {
    const auto found =
        std::ranges::find_if(links, [&](const auto& link) { return link.second.type == type; });
    return found == links.end() ? "" : found->second.path;
}

class Workbook {
public:
    Workbook(const std::string& file, const TextFormat& format)
        : package_(read_data_file(file), file), header_line_(format.header_line) {
        const std::string path = linked_path(package_.links_of({}), "officeDocument");
        const pugi::xml_document document = package_.part(path.ends_with(".xml") ? path : "");
        const pugi::xml_node workbook = document.child("workbook");
        const PartLinks links = package_.links_of(path);
        for (const pugi::xml_node& sheet : workbook.child("sheets").children("sheet")) {
            if (std::string_view(sheet.attribute("state").as_string("visible")) == "visible")
                visible_.push_back(names_.size());
            names_.push_back(shown_text(sheet.attribute("name").value()));
            paths_.push_back(package_.path_of(sheet, links));
        }
        if (names_.empty()) {
            throw InputError(
                {.file = file,
                 .cause = "this is a zip archive or another kind of workbook than .xlsx (.ods, .xlsb)",
                 .cure = "unpack the archive, or use File > Save As to make .xlsx or CSV UTF-8"});
        }
        context_ = {.styles = number_styles(package_.part(linked_path(links, "styles")).document_element()),
                    .dates_from_1904 = workbook.child("workbookPr").attribute("date1904").as_bool(),
                    .awaits_calculation = workbook.child("calcPr").attribute("fullCalcOnLoad").as_bool(),
                    .mark = format.decimal.value_or(DecimalMark::point)};
        const pugi::xml_document strings = package_.part(linked_path(links, "sharedStrings"));
        for (const pugi::xml_node& item : strings.document_element().children("si"))
            context_.strings.push_back(string_item_text(item));
    }

    /// `name` is that of a sheet or of a declared table, or a sheet's number. If it is empty, all visible
    /// sheets count.
    [[nodiscard]] std::vector<SheetTable> tables(const std::string& name) {
        std::optional<std::size_t> index = name.empty() ? std::nullopt : NameIndex(names_).find(name);
        for (std::size_t k = 0; !index && k < visible_.size(); ++k) {
            if (name == std::to_string(k + 1)) index = visible_[k];
        }
        std::vector<SheetTable> found;
        for (const std::size_t k : index ? std::vector{*index} : visible_) add_tables(k, found);
        if (index || name.empty()) return found;
        std::erase_if(found, [&](const SheetTable& table) { return table.name != name; });
        if (!found.empty()) return found;
        throw InputError({.file = package_.file(),
                          .cause = "there is no sheet " + in_quotes(name),
                          .cure = "choose one of " + some_names(names_),
                          .options = {{"sheet"}}});
    }

private:
    /// The tables that a sheet declares, or else the whole sheet. A header line that the user gave rules out
    /// the tables that start elsewhere.
    void add_tables(std::size_t index, std::vector<SheetTable>& found) {
        const auto sheet = std::make_shared<Sheet>(read_sheet(package_, paths_[index], context_));
        std::erase_if(sheet->tables, [&](const DeclaredTable& table) {
            return header_line_.value_or(table.header_line) != table.header_line;
        });
        for (const DeclaredTable& table : sheet->tables)
            found.push_back({sheet->tables.size() > 1 ? table.name : names_[index], sheet, &table});
        if (sheet->tables.empty() && !sheet->rows.empty()) found.push_back({names_[index], sheet});
    }

    Package package_;
    std::optional<std::size_t> header_line_;
    WorkbookContext context_;
    std::vector<std::string> names_;
    std::vector<std::string> paths_;
    std::vector<std::size_t> visible_;
};

/// The first table, if the others are far shorter, as legends are. A single column beside wider tables is
/// taken for notes.
SheetTable main_table(std::vector<SheetTable> tables, const std::string& file, Warnings& warnings) {
    if (tables.empty())
        throw InputError(
            {.file = file, .cause = "the sheet is empty", .cure = "give a table with a header and rows"});
    const auto is_narrow = [](const SheetTable& table) {
        return table.range().first.column == table.range().last.column;
    };
    const auto length = [](const SheetTable& table) {
        return std::ranges::count_if(table.rows(), [](const SheetRow& row) { return !row.empty(); });
    };
    if (!std::ranges::all_of(tables, is_narrow)) std::erase_if(tables, is_narrow);
    if (tables.size() == 1) return tables.front();
    const std::vector<std::string> names = mapped(tables, &SheetTable::name);
    if (std::any_of(tables.begin() + 1, tables.end(),
                    [&](const SheetTable& other) { return 2 * length(other) > length(tables.front()); })) {
        throw InputError(
            {.file = file,
             .cause = "the workbook has several tables that may be the data: " + some_names(names),
             .cure = "choose one",
             .options = {{"sheet"}}});
    }
    warnings.push_back({.kind = "other_sheets",
                        .text = fmt::format("of the tables {}, only {} is read, which is by far the longest",
                                            some_names(names), in_quotes(names.front())),
                        .cure = "you can choose another",
                        .options = {{"sheet"}}});
    return tables.front();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): FileFormat::records has this signature
std::unique_ptr<RecordInput> open_sheet(TextInput input, TextFormat& format) {
    if (!std::filesystem::is_regular_file(input.file()) || !file_source(input.file())().starts_with("PK"))
        throw input.error("a workbook cannot be read from a pipe or a compressed file",
                          "unpack it into a file of its own");
    Warnings warnings;
    const SheetTable table =
        main_table(Workbook(input.file(), format).tables(format.sheet), input.file(), warnings);
    return sheet_records(table, input.file(), format, std::move(warnings));
}

}  // namespace

FileFormat xlsx_format() {
    return {.name = "XLSX",
            .recognises = [](TextInput& input) { return input.signature().starts_with("PK\x03\x04"); },
            .records = open_sheet};
}

}  // namespace mdcbench
