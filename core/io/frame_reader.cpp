#include "core/io/frame_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/phrases.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {

struct Frame::Cells {
    Column column;
};

void FrameReader::add(Frame& frame, Column column) {
    for (const auto& other : frame.columns_) {
        if (other->column.name == column.name) {
            throw InputError({.file = name,
                              .cause = "two columns are named " + in_quotes(column.name),
                              .cure = "give each its own name"});
        }
        if (other->column.values.size() != column.values.size()) {
            throw InputError(
                {.file = name,
                 .cause = fmt::format("column {} has {}, and {} has {}", in_quotes(column.name),
                                      counted(column.values.size(), "cell"), in_quotes(other->column.name),
                                      other->column.values.size()),
                 .cure = "give every column a cell for each row"});
        }
    }
    frame.columns_.push_back(std::make_shared<const Frame::Cells>(Frame::Cells{std::move(column)}));
}

Table FrameReader::table(const Frame& frame) {
    Table table;
    for (const auto& cells : frame.columns_) table.columns.push_back(cells->column);
    if (!table.columns.empty()) table.rows = table.columns.front().values.size();
    return table;
}

void Frame::add_numbers(std::string name, std::vector<double> cells) {
    const auto infinite =
        std::find_if(cells.begin(), cells.end(), [](double cell) { return std::isinf(cell); });
    if (infinite != cells.end()) {
        throw InputError({.file = FrameReader::name,
                          .cause = fmt::format("column {} is infinite in row {}", in_quotes(name),
                                               infinite - cells.begin() + 1),
                          .cure = "give a finite number, or NaN for a missing cell"});
    }
    FrameReader::add(*this, {.name = std::move(name), .values = std::move(cells)});
}

void Frame::add_categories(std::string name, const std::vector<std::string>& cells) {
    Column column{.name = std::move(name), .kind = ColumnKind::nominal};
    CategoryIndex index(column.categories);
    column.values.reserve(cells.size());
    for (const std::string& cell : cells)
        column.values.push_back(cell.empty() ? missing_value : index.add(cell));
    FrameReader::add(*this, std::move(column));
}

}  // namespace mdcbench
