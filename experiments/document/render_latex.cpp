#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/support/text.hpp"
#include "experiments/document/document.hpp"
#include "experiments/document/wording.hpp"

namespace mdcbench::doc {
namespace {

/// A float cannot break across pages, so a longer table becomes several.
constexpr std::size_t lines_per_float = 46;
constexpr std::size_t lines_per_header = 3;
/// TeX cannot set a box wider than about five metres.
constexpr std::size_t longest_latex_cell = 150;
constexpr std::size_t longest_latex_prose = 3000;

std::string latex_text(std::string_view raw, std::size_t most = longest_latex_prose) {
    static const std::map<std::string_view, std::string_view> special{{"\\", "\\textbackslash{}"},
                                                                      {"{", "\\{"},
                                                                      {"}", "\\}"},
                                                                      {"$", "\\$"},
                                                                      {"&", "\\&"},
                                                                      {"#", "\\#"},
                                                                      {"%", "\\%"},
                                                                      {"_", "\\_"},
                                                                      {"^", "\\textasciicircum{}"},
                                                                      {"~", "\\textasciitilde{}"},
                                                                      {"<", "\\textless{}"},
                                                                      {">", "\\textgreater{}"},
                                                                      {"|", "\\textbar{}"},
                                                                      {"`", "\\textasciigrave{}"},
                                                                      {"±", "$\\pm$"},
                                                                      {"–", "--"},
                                                                      {"†", "\\dag{}"},
                                                                      {"‡", "\\ddag{}"},
                                                                      {"…", "\\ldots{}"},
                                                                      {"λ", "$\\lambda$"}};
    const std::string text = shortened(raw, most);
    // After \\ or \item, a bracket or a star would be read as that command's argument.
    std::string result = trim(text).starts_with('[') || trim(text).starts_with('*') ? "{}" : "";
    for (const std::string_view character : characters_of(text)) {
        const auto found = special.find(character);
        if ((character == "-" || character == "," || character == "'") && result.ends_with(character))
            result += "{}";
        result += found == special.end() ? character : found->second;
    }
    return result;
}

/// pdfLaTeX stops at a character that it has no glyph for. These lines make it print the code point.
std::string unicode_fallbacks(const std::string& body) {
    std::set<std::string_view> characters;
    for (const std::string_view character : characters_of(body)) {
        if (character.size() > 1) characters.insert(character);
    }
    if (characters.empty()) return "";
    std::string lines =
        "\\newcommand\\fallback[2]{\\ifdefined\\DeclareUnicodeCharacter\\ifcsname "
        "u8:\\detokenize{#1}\\endcsname\n"
        "  \\else\\DeclareUnicodeCharacter{#2}{(U+#2)}\\fi\\fi}\n";
    for (const std::string_view character : characters) {
        lines += fmt::format("\\fallback{{{}}}{{{:04X}}}\n", character,
                             static_cast<unsigned>(code_point(character)));
    }
    return lines;
}

std::string latex_row(const Row& row) {
    std::vector<std::string> cells;
    for (const Cell& cell : row) {
        const std::string text = latex_text(cell.text, longest_latex_cell);
        cells.push_back(cell.marked ? "\\textbf{" + text + "}" : text);
    }
    return join(cells, " & ") + " \\\\\n";
}

std::string latex_panel(const Panel& panel) {
    std::string text;
    if (!panel.title.empty()) {
        text += fmt::format("\\multicolumn{{{}}}{{c}}{{{}}} \\\\\n\\midrule\n", panel.columns.size(),
                            latex_text(panel.title, longest_latex_cell));
    }
    Row header;
    for (const Column& column : panel.columns) header.push_back({column.title});
    text += latex_row(header) + "\\midrule\n";
    for (const Row& row : panel.rows) text += latex_row(row);
    return text;
}

/// The panels of each float. A panel is cut only if it fills more than one.
std::vector<std::vector<Panel>> panels_by_float(const Table& table) {
    constexpr std::size_t most_rows = lines_per_float - lines_per_header;
    std::vector<std::vector<Panel>> floats;
    std::size_t lines = lines_per_float;
    for (const Panel& panel : table.panels) {
        for (std::size_t first = 0; first < panel.rows.size(); first += most_rows) {
            const auto rows =
                std::span(panel.rows).subspan(first, std::min(most_rows, panel.rows.size() - first));
            lines += rows.size() + lines_per_header;
            if (lines > lines_per_float) {
                floats.emplace_back();
                lines = rows.size() + lines_per_header;
            }
            floats.back().push_back({panel.title, panel.columns, {rows.begin(), rows.end()}});
        }
    }
    return floats;
}

/// Shrinks to the line's width if it must.
std::string latex_tabular(const std::vector<Panel>& panels) {
    std::string alignment;
    std::vector<std::string> parts;
    for (const Panel& panel : panels) {
        for (std::size_t c = alignment.size(); c < panel.columns.size(); ++c) {
            alignment += panel.columns[c].align == Align::right ? 'r' : 'l';
        }
        parts.push_back(latex_panel(panel));
    }
    return "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n\\begin{tabular}{" +
           alignment + "}\n\\toprule\n" + join(parts, "\\midrule\n") + "\\bottomrule\n\\end{tabular}}\n";
}

struct LatexBlock {
    std::string operator()(const Heading& heading) const {
        return "\\section*{" + latex_text(heading.text) + "}\n";
    }
    std::string operator()(const Paragraph& paragraph) const { return latex_text(paragraph.text) + "\n"; }
    std::string operator()(const Table& table) const { return to_latex(table); }
    std::string operator()(const Figure& figure) const {
        return "\\texttt{" + latex_text(figure.file) + "}: " + latex_text(figure.caption) + "\n";
    }
    std::string operator()(const List& list) const {
        if (list.items.empty()) return "";
        std::string text = "\\begin{itemize}\n";
        for (const std::string& item : list.items) text += "\\item " + latex_text(item) + "\n";
        return text + "\\end{itemize}\n";
    }
};

}  // namespace

std::string to_latex(const Table& table) {
    const std::vector<std::vector<Panel>> floats = panels_by_float(table);
    std::string text;
    for (std::size_t at = 0; at < floats.size(); ++at) {
        text += "\\begin{table}[htbp]\n\\centering\n";
        text += at == 0 ? "\\caption{" + latex_text(table.caption, 3 * longest_latex_cell) + "}\n"
                        : "\\addtocounter{table}{-1}\\caption[]{Continued}\n";
        text += "\\smallskip\\small\n" + latex_tabular(floats[at]);
        if (at + 1 == floats.size() && !table.notes.empty()) {
            text += "\\par\\smallskip\\parbox{\\linewidth}{\\footnotesize " +
                    latex_text(join(table.notes, " ")) + "}\n";
        }
        text += "\\end{table}\n";
    }
    return text;
}

std::string to_latex(const Document& document) {
    std::string body = "\\section*{" + latex_text(document.title) + "}\n";
    for (const Block& block : document.blocks) body += "\n" + std::visit(LatexBlock{}, block);
    return "% The tables need only booktabs and graphicx. Here float keeps them in their places.\n"
           "\\documentclass{article}\n"
           "\\usepackage[T1]{fontenc}\n"
           "\\usepackage[a4paper,margin=2cm]{geometry}\n"
           "\\usepackage{booktabs,graphicx,float}\n"
           "\\let\\floatingtable\\table\n"
           "\\def\\table[#1]{\\floatingtable[H]}\n"
           "\\setlength{\\parindent}{0pt}\\setlength{\\parskip}{1ex}\\sloppy\n" +
           unicode_fallbacks(body) + "\\begin{document}\n" + body + "\\end{document}\n";
}

}  // namespace mdcbench::doc
