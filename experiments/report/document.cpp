#include "experiments/report/document.hpp"

namespace mdcbench::doc {
namespace {

/// The first `keys` items, and those from `first` to before `end`.
template <typename T>
std::vector<T> keys_and_range(const std::vector<T>& items, std::size_t keys, std::size_t first,
                              std::size_t end) {
    std::vector<T> kept;
    for (std::size_t at = 0; at < end; ++at) {
        if (at < keys || at >= first) kept.push_back(items.at(at));
    }
    return kept;
}

}  // namespace

void Panel::add_columns(const std::vector<std::string>& titles, Align align) {
    for (const std::string& each : titles) columns.push_back({each, align});
}

std::string Table::full_caption() const {
    return number == 0 ? caption : "Table " + std::to_string(number) + ". " + caption;
}

std::vector<Panel> page_wide(const std::vector<Panel>& panels, std::size_t key_columns) {
    constexpr std::size_t most_value_columns = 8;
    std::vector<Panel> result;
    for (const Panel& panel : panels) {
        const std::size_t values = panel.columns.size() - key_columns;
        const std::size_t parts = (values + most_value_columns - 1) / most_value_columns;
        for (std::size_t part = 0; part < parts; ++part) {
            const std::size_t first = key_columns + (part * values + parts - 1) / parts;
            const std::size_t end = key_columns + ((part + 1) * values + parts - 1) / parts;
            Panel piece{.title = part == 0 || panel.title.empty() ? panel.title : panel.title + ", continued",
                        .columns = keys_and_range(panel.columns, key_columns, first, end)};
            for (const Row& row : panel.rows)
                piece.rows.push_back(keys_and_range(row, key_columns, first, end));
            result.push_back(std::move(piece));
        }
    }
    return result;
}

}  // namespace mdcbench::doc
