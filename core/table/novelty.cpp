#include "core/table/novelty.hpp"

#include <utility>

#include "core/support/phrases.hpp"

namespace mdcbench {
namespace {

std::optional<Warning> judge_feature(const FeatureCode& code, const UnusualCells& cells) {
    const bool by_chance = code.encoder->marks_missing() && cells.rows < UnusualCells::enough_rows;
    if (cells.rows == 0 || cells.missing < cells.rows || by_chance)
        return code.encoder->judge(code.name, cells);
    return Warning{.kind = "empty_column",
                   .column = code.name,
                   .count = cells.rows,
                   .text = "column " + in_quotes(code.name) +
                           " is empty in every row, so the answers lack what it would tell"};
}

}  // namespace

NoveltyCheck::NoveltyCheck(const Encoding& encoding)
    : encoding_(&encoding), counts_(encoding.features().size()) {}

void NoveltyCheck::add(const Table& table, std::span<const std::size_t> rows) {
    const RowSelection selection(table, rows);
    for (std::size_t f = 0; f < counts_.size(); ++f) {
        UnusualCells& cells = counts_[f];
        cells.rows += rows.size();
        selection.for_each_stored(table.columns[f], [&](std::size_t, double value) {
            cells.missing += is_missing(value) ? 1U : 0U;
        });
        encoding_->features()[f].encoder->count_unusual(table.columns[f], selection, cells);
    }
}

Warnings NoveltyCheck::warnings() const {
    constexpr std::size_t most_in_full = 10;
    Warnings found;
    std::vector<std::string> others;
    std::size_t missing = 0;
    for (std::size_t f = 0; f < counts_.size(); ++f) {
        if (encoding_->features()[f].treatment() != Treatment::text) missing += counts_[f].missing;
        std::optional<Warning> warning = judge_feature(encoding_->features()[f], counts_[f]);
        if (!warning) continue;
        if (found.size() < most_in_full) {
            found.push_back(std::move(*warning));
        } else {
            others.push_back(warning->column);
        }
    }
    if (!others.empty())
        found.push_back(
            {.kind = "more_unusual_columns", .text = "also unlike the training rows: " + some_names(others)});
    if (missing > 0) {
        found.push_back(
            {.kind = "imputed_cells",
             .count = missing,
             .text = counted(missing, "missing feature cell") + " had to be imputed from the training rows"});
    }
    return found;
}

}  // namespace mdcbench
