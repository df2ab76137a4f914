#include <fstream>
#include <set>

#include "core/support/files.hpp"
#include "experiments/document/drawing/pdf.hpp"
#include "experiments/report/report.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

const std::string table_file_mark =
    "% Written by mdcbench, which replaces this file. It needs the packages booktabs and graphicx.";

std::vector<fs::path> files_in(const fs::path& folder) {
    std::error_code absent;
    return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

/// Removes the figures that the folder's last report linked and the new one does not. Others stay.
void remove_stale_figures(const fs::path& folder, const std::string& markdown) {
    if (!fs::is_regular_file(folder / "tables.md")) return;
    const std::string old_markdown = read_file(folder / "tables.md");
    for (fs::path& file : files_in(folder / "figures")) {
        const std::string link = "![Figure](figures/" + file.filename().string() + ")";
        if (old_markdown.find(link) == std::string::npos || markdown.find(link) != std::string::npos)
            continue;
        fs::remove(file);
        fs::remove(file.replace_extension("pdf"));
    }
}

/// A paper must not go on showing a table that the suite no longer has.
void remove_stale_tables(const fs::path& folder, const std::set<fs::path>& current) {
    for (const fs::path& file : files_in(folder / "tables")) {
        std::string line;
        if (!current.contains(file) && file.extension() == ".tex" &&
            std::getline(std::ifstream(file), line) && line == table_file_mark)
            fs::remove(file);
    }
}

void write_figure(const doc::Figure& figure, const fs::path& folder) {
    write_file(folder / figure.file, figure.svg);
    write_file((folder / figure.file).replace_extension("pdf"), svg::to_pdf(figure.svg));
}

}  // namespace

void write_document(const doc::Document& document, const fs::path& folder) {
    const std::string markdown = doc::to_markdown(document);
    remove_stale_figures(folder, markdown);
    std::set<fs::path> tables;
    for (const doc::Block& block : document.blocks) {
        if (const auto* figure = std::get_if<doc::Figure>(&block)) write_figure(*figure, folder);
        if (const auto* table = std::get_if<doc::Table>(&block); table != nullptr && !table->name.empty()) {
            write_file(*tables.insert(folder / "tables" / (table->name + ".tex")).first,
                       table_file_mark + "\n" + doc::to_latex(*table, document.latex_names));
        }
    }
    remove_stale_tables(folder, tables);
    write_file(folder / "tables.txt", doc::to_text(document));
    write_file(folder / "tables.md", markdown);
    write_file(folder / "tables.tex", doc::to_latex(document));
    write_file(folder / "report.html", doc::to_html(document));
}

}  // namespace mdcbench
