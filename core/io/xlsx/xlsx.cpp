// Excel workbooks. One sheet becomes delimited text, a line for each row, so that its titles, header and
// column kinds are found as in a CSV file.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/io/csv/csv_write.hpp"
#include "core/io/formats.hpp"
#include "core/io/xlsx/sheet.hpp"
#include "core/support/phrases.hpp"

namespace mdcbench {
namespace {

/// A link from one part of the package to another.
struct PartLink {
    std::string type;  ///< the last word of its address: "worksheet", "styles"
    std::string path;
};

/// By their ids. `part` is empty for the links of the package itself.
std::map<std::string, PartLink> links_of(const Package& package, const std::filesystem::path& part) {
    const pugi::xml_document document =
        package.part((part.parent_path() / "_rels" / (part.filename().string() + ".rels")).string());
    std::map<std::string, PartLink> links;
    for (const pugi::xml_node& link : document.document_element().children("Relationship")) {
        const std::string type = link.attribute("Type").value();
        const std::filesystem::path target = part.parent_path() / link.attribute("Target").value();
        links[link.attribute("Id").value()] = {type.substr(type.rfind('/') + 1),
                                               target.lexically_normal().relative_path().string()};
    }
    return links;
}

std::string linked_path(const std::map<std::string, PartLink>& links, std::string_view type) {
    const auto found =
        std::find_if(links.begin(), links.end(), [&](const auto& link) { return link.second.type == type; });
    return found == links.end() ? "" : found->second.path;
}

class Workbook {
public:
    Workbook(const std::string& file, DecimalMark mark) : package_(read_data_file(file), file) {
        const std::string path = linked_path(links_of(package_, {}), "officeDocument");
        const pugi::xml_document document = package_.part(path.ends_with(".xml") ? path : "");
        const pugi::xml_node workbook = document.child("workbook");
        const std::map<std::string, PartLink> links = links_of(package_, path);
        for (const pugi::xml_node& sheet : workbook.child("sheets").children("sheet"))
            add_sheet(sheet, links);
        if (names_.empty()) {
            throw InputError(
                {.file = file,
                 .cause = "this is a zip archive or another kind of workbook than .xlsx (.ods, .xlsb)",
                 .cure = "unpack the archive, or use File > Save As to make .xlsx or CSV UTF-8"});
        }
        context_ = {.styles = number_styles(package_.part(linked_path(links, "styles")).document_element()),
                    .dates_from_1904 = workbook.child("workbookPr").attribute("date1904").as_bool(),
                    .awaits_calculation = workbook.child("calcPr").attribute("fullCalcOnLoad").as_bool(),
                    .mark = mark};
        const pugi::xml_document strings = package_.part(linked_path(links, "sharedStrings"));
        for (const pugi::xml_node& item : strings.document_element().children("si"))
            context_.strings.push_back(string_item_text(item));
    }

    [[nodiscard]] Sheet named(const std::string& name) const {
        std::optional<std::size_t> index = NameIndex(names_).find(name);
        for (std::size_t k = 0; !index && k < visible_.size(); ++k) {
            if (name == std::to_string(k + 1)) index = visible_[k];
        }
        if (index) return sheet(*index);
        throw InputError({.file = package_.file(),
                          .cause = "there is no sheet " + in_quotes(name),
                          .cure = "give --sheet one of " + some_names(names_)});
    }

    /// The first visible sheet with two columns, as one column is more often notes; else the first with a
    /// cell.
    [[nodiscard]] Sheet first_table(std::vector<std::string>& warnings) const {
        Sheet chosen;
        std::size_t index = 0;
        for (const std::size_t k : visible_) {
            Sheet candidate = sheet(k);
            const bool wide = candidate.end_column - candidate.first_column > 1;
            if (wide || chosen.rows.empty()) {
                chosen = std::move(candidate);
                index = k;
            }
            if (wide) break;
        }
        if (visible_.size() > 1) {
            warnings.push_back(fmt::format("of the sheets {}, only {} is read; --sheet chooses another",
                                           some_names(names_), in_quotes(names_[index])));
        }
        return chosen;
    }

private:
    void add_sheet(const pugi::xml_node& sheet, const std::map<std::string, PartLink>& links) {
        const pugi::xml_attribute id = sheet.find_attribute([](const pugi::xml_attribute& attribute) {
            return std::string_view(attribute.name()).ends_with(":id");
        });
        const auto link = links.find(id.value());
        if (link == links.end()) throw package_.damaged();
        if (std::string_view(sheet.attribute("state").as_string("visible")) == "visible")
            visible_.push_back(names_.size());
        names_.emplace_back(sheet.attribute("name").value());
        paths_.push_back(link->second.path);
    }

    [[nodiscard]] Sheet sheet(std::size_t index) const {
        return read_sheet(package_, paths_[index], context_);
    }

    Package package_;
    WorkbookContext context_;
    std::vector<std::string> names_;
    std::vector<std::string> paths_;
    std::vector<std::size_t> visible_;
};

/// Empty columns at the left are dropped.
ByteSource sheet_lines(Sheet sheet) {
    return [sheet = std::make_shared<Sheet>(std::move(sheet)), next = std::size_t{0}]() mutable {
        if (next == sheet->rows.size()) return std::string();
        std::vector<std::string> cells = std::move(sheet->rows[next++]);
        cells.resize(sheet->end_column);
        return csv_line(std::span(cells).subspan(sheet->first_column));
    };
}

TextInput sheet_as_text(const TextInput& input, TextFormat& format) {
    if (!std::filesystem::is_regular_file(input.file()) || !file_source(input.file())().starts_with("PK"))
        throw input.error("a workbook cannot be read from a pipe or through gzip",
                          "unpack it into a file of its own");
    const Workbook workbook(input.file(), format.decimal.value_or(DecimalMark::point));
    std::vector<std::string> warnings;
    Sheet sheet = format.sheet.empty() ? workbook.first_table(warnings) : workbook.named(format.sheet);
    if (!sheet.uncalculated.empty()) {
        warnings.push_back(
            fmt::format("formulas, such as that in cell {}, have not been calculated and count as "
                        "missing or 0; open the workbook in a spreadsheet program and save it",
                        sheet.uncalculated));
    }
    if (!format.decimal && !sheet.doubtful_number.empty()) {
        warnings.push_back(
            fmt::format("the text {} counts as thousands; use --decimal comma if it is a fraction",
                        in_quotes(sheet.doubtful_number)));
    }
    format.delimiter = ',';
    format.decimal = format.decimal.value_or(DecimalMark::point);
    TextInput text(sheet_lines(std::move(sheet)), input.file());
    for (std::string& warning : warnings) text.warn(std::move(warning));
    return text;
}

}  // namespace

FileFormat xlsx_format() {
    return {.name = "XLSX",
            .recognises = [](TextInput& input) { return input.signature().starts_with("PK\x03\x04"); },
            .as_text = sheet_as_text};
}

}  // namespace mdcbench
