#include "experiments/report/score_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/table/folds.hpp"
#include "experiments/document/wording.hpp"

namespace mdcbench {
namespace {

/// Over the data sets on which some method has a score. A method that lacks one of those has none.
doc::Row row_of_means(const MetricScores& metric, const std::vector<std::size_t>& methods) {
    std::vector<std::size_t> datasets = all_rows(metric.cells.rows());
    std::erase_if(datasets, [&](std::size_t d) {
        return std::ranges::none_of(methods, [&](std::size_t m) { return metric.cells(d, m).scored(); });
    });
    const std::vector<ScoreCell> means = mapped(methods, [&](std::size_t m) {
        const bool whole =
            std::ranges::all_of(datasets, [&](std::size_t d) { return metric.cells(d, m).scored(); });
        if (!whole || datasets.empty()) return ScoreCell{.state = CellState::absent};
        return ScoreCell{.state = CellState::scored,
                         .mean = CommonGround{.datasets = datasets}.mean(metric, m)};
    });
    doc::Row row{{.text = "Mean", .ruled = true}};
    extend(row, ranked_cells(means, metric.better, decimals_for(metric), Ranks::hidden));
    return row;
}

doc::Panel metric_panel(const ScoreBoard& board, const MetricScores& metric,
                        const std::vector<std::size_t>& methods, Ranks ranks) {
    doc::Panel panel{.title = metric.title + (metric.better == Better::lower ? " (lower is better)" : ""),
                     .columns = {{"Data Set"}}};
    panel.add_columns(names_at(board.methods, methods));
    for (std::size_t d = 0; d < board.datasets.size(); ++d) {
        const auto cells = mapped(methods, [&](std::size_t method) { return metric.cells(d, method); });
        extend(panel.rows.emplace_back(doc::Row{{board.datasets[d]}}),
               ranked_cells(cells, metric.better, decimals_for(metric), ranks));
    }
    if (board.datasets.size() > 1) panel.rows.push_back(row_of_means(metric, methods));
    return panel;
}

std::vector<std::string> score_notes(const ScoreBoard& board, const std::vector<std::size_t>& methods) {
    std::vector<std::string> lower;
    std::map<std::string, std::vector<std::string>> dashes;
    for (const MetricScores& metric : board.metrics) {
        if (metric.better == Better::lower) lower.push_back(metric.title);
        for (std::size_t d = 0; d < board.datasets.size(); ++d) {
            for (const std::size_t method : methods) {
                const ScoreCell& cell = metric.cells(d, method);
                if (cell.state != CellState::inapplicable) continue;
                add_once(dashes[cell.reason], metric.title);
            }
        }
    }
    std::vector<std::string> notes;
    if (board.datasets.size() == 1 && !lower.empty())
        notes.push_back("Lower is better for " + listed(lower) + ".");
    for (const auto& [reason, titles] : dashes) {
        notes.push_back(fmt::format("A dash under {}: the metric {}.", listed(titles), reason));
    }
    return notes;
}

bool has_deviations(const ScoreBoard& board) {
    return std::ranges::any_of(board.metrics, [](const MetricScores& metric) {
        return std::ranges::any_of(metric.cells.values(),
                                   [](const ScoreCell& cell) { return cell.deviation.has_value(); });
    });
}

doc::Table table_of_means(const ScoreBoard& board, const std::vector<std::size_t>& methods, Ranks ranks) {
    const bool single = board.datasets.size() == 1;
    std::vector<doc::Panel> panels = mapped(
        board.metrics, [&](const auto& metric) { return metric_panel(board, metric, methods, ranks); });
    const auto cell = [&](std::size_t m, std::size_t i) { return panels[i].rows[0][m + 1]; };
    if (single)
        panels = {doc::Panel::grid("", "Method", names_at(board.methods, methods),
                                   mapped(board.metrics, &MetricScores::title), cell)};
    return {.caption = fmt::format("Scores{}{}{}", single ? " on " + board.datasets.front() : "",
                                   has_deviations(board) ? ": mean ± standard deviation over the folds" : "",
                                   methods.size() > 1 && ranks == Ranks::shown ? " (rank)" : ""),
            .panels = std::move(panels),
            .notes = score_notes(board, methods),
            .divisible = true};
}

/// Over the data sets that all methods have; null if there are too few.
const RankAnalysis* common_ranks(const Analysis& analysis, std::size_t metric) {
    if (analysis.rankings.empty() || analysis.rankings.front().scope != RankScope::all_methods)
        return nullptr;
    const std::optional<RankAnalysis>& ranks = analysis.rankings.front().by_metric[metric];
    return ranks ? &*ranks : nullptr;
}

void add_summing_rows(doc::Table& table, const ScoreBoard& board, const Analysis& analysis) {
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        std::vector<doc::Row>& rows = table.panels[i].rows;
        if (const RankAnalysis* ranks = common_ranks(analysis, i)) {
            rows.push_back(average_rank_row("Mean rank", *ranks, analysis.methods()));
            const std::string note = "The mean rank covers " + sets_covered(board, ranks->datasets) + ".";
            if (ranks->datasets.size() < board.datasets.size() && !position_of(note, table.notes))
                table.notes.push_back(note);
        }
        doc::Row& tallies = rows.emplace_back(doc::Row{{"Win/tie/loss"}, {}});
        for (const PairAnalysis& pair : analysis.pairs.row(i)) tallies.push_back({tally_text(pair)});
    }
}

}  // namespace

int decimals_for(const MetricScores& metric) {
    constexpr int most_decimals = 12;
    double largest = 0;
    for (const ScoreCell& cell : metric.cells.values()) largest = std::max(largest, std::abs(cell.mean));
    int decimals = 3;
    while (largest > score_resolution && decimals < most_decimals && as_printed(largest, decimals) < 10)
        ++decimals;
    return decimals;
}

doc::Row ranked_cells(const std::vector<ScoreCell>& cells, Better better, int decimals, Ranks ranks) {
    const auto merit = [&](const ScoreCell& cell) {
        return as_printed(cell.mean, decimals) * (better == Better::higher ? 1 : -1);
    };
    doc::Row row;
    for (const ScoreCell& cell : cells) {
        if (!cell.scored()) {
            row.push_back({unscored_text(cell.state)});
            continue;
        }
        const auto ahead = std::ranges::count_if(
            cells, [&](const ScoreCell& other) { return other.scored() && merit(other) > merit(cell); });
        std::string text = score_text(cell.mean, decimals);
        if (cell.deviation) text += "±" + score_text(*cell.deviation, decimals);
        if (cell.origin != Origin::measured)
            text += cell.origin == Origin::quoted ? quoted_mark : elsewhere_mark;
        if (cells.size() > 1 && ranks == Ranks::shown) text += fmt::format("({})", ahead + 1);
        row.push_back({text, cells.size() > 1 && ahead == 0});
    }
    return row;
}

std::string_view verdict_mark(Verdict verdict) {
    if (verdict == Verdict::tie) return "";
    return verdict == Verdict::win ? "●" : "○";
}

std::string unscored_text(CellState state) {
    if (state == CellState::failed) return "failed";
    return state == CellState::missing ? "missing" : "–";
}

std::vector<std::string> names_at(const std::vector<std::string>& names,
                                  const std::vector<std::size_t>& indices) {
    return mapped(indices, [&](std::size_t index) { return names[index]; });
}

doc::Table score_table(const ScoreBoard& board, const std::vector<std::size_t>& methods) {
    return table_of_means(board, methods, Ranks::shown);
}

doc::Table marked_score_table(const ScoreBoard& board, const Analysis& analysis) {
    const bool single = board.datasets.size() == 1;
    doc::Table table = table_of_means(board, analysis.methods(), Ranks::hidden);
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        for (std::size_t j = 0; j < analysis.against.size(); ++j) {
            for (std::size_t d = 0; d < board.datasets.size(); ++d) {
                doc::Cell& cell =
                    single ? table.panels[0].rows[j + 1][i + 1] : table.panels[i].rows[d][j + 2];
                cell.text += verdict_mark(analysis.pairs(i, j).by_set[d].value_or(Finding{}).verdict);
            }
        }
    }
    table.notes.insert(
        table.notes.begin(),
        fmt::format("●/○: {} is significantly better/worse ({} over the folds, at level {}).{}",
                    board.methods[analysis.control], t_test_name(analysis), analysis.rule.level,
                    single ? "" : " Win/tie/loss counts the data sets from its side."));
    if (!single) add_summing_rows(table, board, analysis);
    extend(table.notes, fold_test_notes(board, analysis));
    return table;
}

}  // namespace mdcbench
