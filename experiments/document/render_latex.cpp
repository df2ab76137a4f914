#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "core/support/text.hpp"
#include "experiments/document/document.hpp"
#include "experiments/document/latex_text.hpp"

namespace mdcbench::doc {
namespace {

/// A float cannot break across pages, so a longer table becomes several.
constexpr std::size_t lines_per_float = 46;
constexpr std::size_t lines_per_header = 3;
/// TeX cannot set a box wider than about five metres.
constexpr std::size_t longest_latex_cell = 150;
constexpr std::size_t longest_latex_prose = 3000;

/// More characters than this, with two between columns, do not fit one column of a two-column page.
constexpr std::size_t column_characters = 72;

std::string latex_row(const Row& row, const LatexNames& names) {
    std::vector<std::string> cells;
    for (const Cell& cell : row) {
        const std::string text = latex_text(cell.text, names, longest_latex_cell);
        cells.push_back(cell.marked ? "\\textbf{" + text + "}" : text);
    }
    return (row.front().ruled ? "\\midrule\n" : "") + join(cells, " & ") + " \\\\\n";
}

std::string latex_panel(const Panel& panel, const LatexNames& names) {
    std::string text;
    if (!panel.title.empty()) {
        text += fmt::format("\\multicolumn{{{}}}{{c}}{{{}}} \\\\\n\\midrule\n", panel.columns.size(),
                            latex_text(panel.title, names, longest_latex_cell));
    }
    Row header;
    for (const Column& column : panel.columns) header.push_back({column.title});
    text += latex_row(header, names) + "\\midrule\n";
    for (const Row& row : panel.rows) text += latex_row(row, names);
    return text;
}

/// The panels of each float. A panel is cut only if it fills more than one.
std::vector<std::vector<Panel>> panels_by_float(const Table& table) {
    constexpr std::size_t most_rows = lines_per_float - lines_per_header;
    std::vector<std::vector<Panel>> floats;
    std::size_t lines = lines_per_float;
    for (const Panel& panel : table.panels_within(page_characters)) {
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
std::string latex_tabular(const std::vector<Panel>& panels, const LatexNames& names) {
    std::string alignment;
    std::vector<std::string> parts;
    for (const Panel& panel : panels) {
        for (std::size_t c = alignment.size(); c < panel.columns.size(); ++c) {
            alignment += panel.columns[c].align == Align::right ? 'r' : 'l';
        }
        parts.push_back(latex_panel(panel, names));
    }
    return "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n\\begin{tabular}{" +
           alignment + "}\n\\toprule\n" + join(parts, "\\midrule\n") + "\\bottomrule\n\\end{tabular}}\n";
}

bool is_wide(const std::vector<Panel>& panels) {
    const std::vector<std::size_t> widths = column_widths(panels);
    return std::accumulate(widths.begin(), widths.end(), 2 * widths.size()) > column_characters;
}

enum class Setting { report, paper };

std::string latex_floats(const Table& table, const LatexNames& names, Setting setting) {
    const bool paper = setting == Setting::paper;
    const std::vector<std::vector<Panel>> floats = panels_by_float(table);
    // Floats of one kind keep their order.
    const bool wide = paper && std::any_of(floats.begin(), floats.end(), is_wide);
    std::string text;
    for (std::size_t at = 0; at < floats.size(); ++at) {
        text += wide ? "\\begin{table*}[tp]\n\\centering\n" : "\\begin{table}[htbp]\n\\centering\n";
        text += at == 0 ? "\\caption{" + latex_text(table.caption, names, 3 * longest_latex_cell) + "}\n"
                        : "\\addtocounter{table}{-1}\\caption[]{Continued}\n";
        if (paper && at == 0 && !table.name.empty()) text += "\\label{tab:" + table.name + "}\n";
        text += paper ? "\\smallskip\\small\\setlength{\\tabcolsep}{4pt}\n" : "\\smallskip\\small\n";
        text += latex_tabular(floats[at], names);
        if (at + 1 == floats.size() && !table.notes.empty()) {
            text += "\\par\\smallskip\\parbox{\\linewidth}{\\footnotesize " +
                    latex_text(join(table.notes, " "), names, longest_latex_prose) + "}\n";
        }
        text += wide ? "\\end{table*}\n" : "\\end{table}\n";
    }
    return text;
}

struct LatexBlock {
    const LatexNames& names;

    [[nodiscard]] std::string prose(std::string_view text) const {
        return latex_text(text, names, longest_latex_prose);
    }

    std::string operator()(const Heading& heading) const {
        return "\\section*{" + prose(heading.text) + "}\n";
    }
    std::string operator()(const Paragraph& paragraph) const { return prose(paragraph.text) + "\n"; }
    std::string operator()(const Table& table) const { return latex_floats(table, names, Setting::report); }
    std::string operator()(const Figure& figure) const {
        return "\\texttt{" + latex_text(figure.file, {}, longest_latex_prose) +
               "}: " + prose(figure.caption) + "\n";
    }
    std::string operator()(const List& list) const {
        if (list.items.empty()) return "";
        std::string text = "\\begin{itemize}\n";
        for (const std::string& item : list.items) text += "\\item " + prose(item) + "\n";
        return text + "\\end{itemize}\n";
    }
};

}  // namespace

std::string to_latex(const Table& table, const LatexNames& names) {
    return latex_floats(table, names, Setting::paper);
}

std::string to_latex(const Document& document) {
    const LatexBlock render{document.latex_names};
    std::string body = render(Heading{document.title});
    for (const Block& block : document.blocks) body += "\n" + std::visit(render, block);
    return "% The tables need only booktabs and graphicx. Here float keeps them in their places.\n"
           "\\documentclass{article}\n"
           "\\usepackage[T1]{fontenc}\n"
           "\\usepackage[a4paper,margin=2cm]{geometry}\n"
           "\\usepackage{booktabs,graphicx,float}\n"
           "\\let\\floatingtable\\table\n"
           "\\def\\table[#1]{\\floatingtable[H]}\n"
           "\\setlength{\\parindent}{0pt}\\setlength{\\parskip}{1ex}\\sloppy\n"
           "\\begin{document}\n" +
           body + "\\end{document}\n";
}

}  // namespace mdcbench::doc
