#include "experiments/document/document.hpp"

#include <algorithm>

#include "experiments/document/wording.hpp"

namespace mdcbench::doc {
namespace {

/// The first item, and those from `from` to before `end`.
template <typename T>
std::vector<T> first_and_range(const std::vector<T>& items, std::size_t from, std::size_t end) {
    std::vector<T> kept{items.at(0)};
    for (std::size_t at = from; at < end; ++at) kept.push_back(items.at(at));
    return kept;
}

/// Beside the first column.
std::size_t columns_that_fit(const Panel& panel) {
    constexpr std::size_t page_characters = 124;  // eight columns of scores
    std::size_t widest = 0;
    for (std::size_t c = 1; c < panel.columns.size(); ++c) {
        widest = std::max(widest, display_width(panel.columns[c].title));
        for (const Row& row : panel.rows) widest = std::max(widest, display_width(row.at(c).text));
    }
    return std::max<std::size_t>(2, page_characters / (widest + 2));
}

}  // namespace

void Panel::add_columns(const std::vector<std::string>& titles, Align align) {
    for (const std::string& each : titles) columns.push_back({each, align});
}

Panel Panel::turned(const std::string& corner, Align align) const {
    Panel result{.title = title, .columns = {{corner}}};
    for (std::size_t c = 1; c < columns.size(); ++c) result.rows.push_back({{columns[c].title}});
    for (const Row& row : rows) {
        result.columns.push_back({row.front().text, align});
        for (std::size_t c = 1; c < row.size(); ++c) result.rows[c - 1].push_back(row[c]);
    }
    return result;
}

std::string Table::full_caption() const {
    return number == 0 ? caption : "Table " + std::to_string(number) + ". " + caption;
}

std::vector<Panel> page_wide(const std::vector<Panel>& panels) {
    std::vector<Panel> result;
    for (const Panel& panel : panels) {
        const std::size_t values = panel.columns.size() - 1;
        const std::size_t most = columns_that_fit(panel);
        const std::size_t parts = (values + most - 1) / most;
        for (std::size_t part = 0; part < parts; ++part) {
            const std::size_t from = 1 + (part * values + parts - 1) / parts;
            const std::size_t end = 1 + ((part + 1) * values + parts - 1) / parts;
            Panel piece{.title = part == 0 || panel.title.empty() ? panel.title : panel.title + ", continued",
                        .columns = first_and_range(panel.columns, from, end)};
            for (const Row& row : panel.rows) piece.rows.push_back(first_and_range(row, from, end));
            result.push_back(std::move(piece));
        }
    }
    return result;
}

}  // namespace mdcbench::doc
