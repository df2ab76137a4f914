#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

// A document holds plain text throughout. Each renderer escapes it for its own format.
namespace mdcbench::doc {

struct Heading {
    std::string text;
};

struct Paragraph {
    std::string text;
};

struct List {
    std::vector<std::string> items;
};

enum class Align { left, right };

struct Column {
    std::string title;
    Align align = Align::left;
};

struct Cell {
    std::string text;
    bool marked = false;  ///< the best of its row or column; bold where the format has bold
};

using Row = std::vector<Cell>;

/// Rows under one header. A table stacks one or more panels.
struct Panel {
    std::string title;  ///< may be empty
    std::vector<Column> columns;
    std::vector<Row> rows;

    void add_columns(const std::vector<std::string>& titles, Align align = Align::left);
    /// With the rows as columns, under a new heading for the first.
    [[nodiscard]] Panel turned(const std::string& corner, Align align = Align::left) const;
};

struct Table {
    std::string caption;
    std::vector<Panel> panels;
    std::vector<std::string> notes;
    std::size_t number = 0;  ///< "Table 2"; 0 for none

    /// The caption, after the number if there is one.
    [[nodiscard]] std::string full_caption() const;
};

/// Cuts panels that are too wide for a page into several. Each repeats the first column.
[[nodiscard]] std::vector<Panel> page_wide(const std::vector<Panel>& panels);

struct Figure {
    std::string caption;
    std::string svg;
    std::string file;  ///< where the SVG is written, from the document's folder; only HTML does without
};

using Block = std::variant<Heading, Paragraph, List, Table, Figure>;

struct Document {
    std::string title;
    std::vector<Block> blocks;
};

/// Aligned text, safe for a terminal.
[[nodiscard]] std::string to_text(const Document& document);
[[nodiscard]] std::string to_markdown(const Document& document);
/// A whole LaTeX file. Its tables need only booktabs and graphicx, so they can be copied out.
[[nodiscard]] std::string to_latex(const Document& document);
/// The floats of one table, as to_latex() has them.
[[nodiscard]] std::string to_latex(const Table& table);
/// One offline page, with the figures inline and each numbered table's LaTeX ready to copy.
[[nodiscard]] std::string to_html(const Document& document);

}  // namespace mdcbench::doc
