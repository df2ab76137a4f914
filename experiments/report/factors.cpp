#include "experiments/report/factors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/text.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/score_tables.hpp"
#include "experiments/report/suite_tables.hpp"

namespace mdcbench {
namespace {

constexpr const char* own_learner = "its own";

std::size_t place_among(std::vector<std::string>& names, const std::string& name) {
    add_once(names, name);
    return position_of(name, names).value();
}

/// `factors` without the methods that are not `kept`, and without the rows and columns that this leaves
/// empty.
Factors narrowed(const Factors& factors, const std::vector<std::size_t>& kept) {
    const auto is_kept = [&](std::optional<std::size_t> cell) { return cell && is_among(*cell, kept); };
    std::vector<std::size_t> rows;
    std::vector<std::size_t> cols;
    for (std::size_t m = 0; m < factors.methods.size(); ++m) {
        if (std::ranges::any_of(factors.cells.row(m), is_kept)) rows.push_back(m);
    }
    for (std::size_t l = 0; l < factors.learners.size(); ++l) {
        if (std::ranges::any_of(factors.cells.column(l), is_kept)) cols.push_back(l);
    }
    Factors part{
        names_at(factors.methods, rows), names_at(factors.learners, cols), {rows.size(), cols.size()}};
    for (std::size_t m = 0; m < rows.size(); ++m) {
        for (std::size_t l = 0; l < cols.size(); ++l) {
            if (is_kept(factors.cells(rows[m], cols[l]))) part.cells(m, l) = factors.cells(rows[m], cols[l]);
        }
    }
    return part;
}

doc::Panel pivot_panel(const Factors& factors, const MetricScores& metric, const CommonGround& ground,
                       const std::optional<RankAnalysis>& ranks) {
    const doc::Row means =
        ranked_cells(mapped(ground.means(metric),
                            [](double mean) { return ScoreCell{.state = CellState::scored, .mean = mean}; }),
                     metric.better, decimals_for(metric), Ranks::hidden);
    const auto cell = [&](std::size_t m, std::size_t l) {
        const std::optional<std::size_t> method = factors.cells(m, l);
        if (!method) return doc::Cell{};
        doc::Cell mean = means[static_cast<std::size_t>(std::ranges::find(ground.methods, *method) -
                                                        ground.methods.begin())];
        if (ranks) mean.text += fmt::format(" ({:.1f})", ranks->average_rank(*method).value());
        return mean;
    };
    return doc::Panel::grid("", "Method", factors.methods, factors.learners, cell);
}

/// A table and a figure for each metric.
void add_pivots(std::vector<doc::Block>& blocks, const ScoreBoard& board, const Factors& factors,
                const Ranking& ranking) {
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        const MetricScores& metric = board.metrics[i];
        const std::optional<RankAnalysis>& ranks = ranking.by_metric[i];
        const CommonGround ground = ranks ? CommonGround(*ranks) : common_ground(metric, factors.all());
        if (ground.datasets.empty()) continue;
        const Factors shown = narrowed(factors, ground.methods);
        const std::string name = "learners-" + metric.key + scope_suffix(ranking.scope);
        const std::string what =
            ranks ? fmt::format("mean (average rank among the {} cells) over {}", ground.methods.size(),
                                sets_covered(board, ground.datasets))
                  : "on " + board.datasets[ground.datasets.front()];
        blocks.emplace_back(
            doc::Table{.caption = fmt::format("{} by method and learner: {}", metric.title, what),
                       .panels = {pivot_panel(shown, metric, ground, ranks)},
                       .name = name,
                       .divisible = true});
        doc::Figure figure = factor_figure(shown, metric, ground);
        figure.file = name;
        blocks.emplace_back(std::move(figure));
    }
}

/// "+.012 tie[2.10e-01] 3/9/1", from the side of the j-th method that the analysis's control meets.
std::string lead_text(const MetricScores& metric, const Analysis& analysis, const PairAnalysis& pair,
                      std::size_t j) {
    if (pair.datasets() == 0) return unscored_text(CellState::inapplicable);
    const std::vector<double> means =
        common_ground(metric, {analysis.against[j], analysis.control}).means(metric);
    const double lead = metric.lead(means[0], means[1]);
    std::string text = (lead < 0 ? "-" : "+") + score_text(std::abs(lead), decimals_for(metric));
    if (analysis.has_enough_sets(pair)) {
        const Verdict theirs = pair.holm.verdict;
        text += " " + finding_text({pair.holm.p, theirs == Verdict::tie   ? theirs
                                                 : theirs == Verdict::win ? Verdict::loss
                                                                          : Verdict::win});
    }
    if (pair.has_t_tests())
        text += fmt::format(" {}/{}/{}", pair.count(Verdict::loss), pair.count(Verdict::tie),
                            pair.count(Verdict::win));
    return text;
}

std::optional<doc::Table> lead_table(const ScoreBoard& board, const Factors& factors) {
    const std::size_t baseline = position_of("BR", factors.methods).value_or(0);
    std::vector<Analysis> analyses;
    std::vector<std::size_t> compared;
    for (std::size_t l = 0; l < factors.learners.size(); ++l) {
        const std::optional<std::size_t> control = factors.cells(baseline, l);
        std::vector<std::size_t> against;
        for (const std::optional<std::size_t> method : factors.cells.column(l)) {
            if (method && method != control) against.push_back(*method);
        }
        if (!control || against.empty() || factors.learners[l] == own_learner) continue;
        extend(compared, against);
        analyses.push_back(analyse_pairs(board, *control, against, {}));
    }
    if (analyses.empty()) return std::nullopt;
    const Factors shown = narrowed(factors, compared);
    doc::Table table{
        .caption = "Each method against " + factors.methods[baseline] + " over the same learner",
        .notes =
            {"A cell has the method's mean lead over the data sets that both have. With enough sets, the "
             "verdict of the Wilcoxon test follows, with Holm's adjustment for the column [p]. Last come the "
             "sets that it wins/ties/loses by the corrected resampled t-test. The level is 0.05."},
        .name = "learners-tests",
        .divisible = true};
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        const auto cell = [&](std::size_t m, std::size_t l) {
            const Analysis& analysis = analyses[l];
            const auto found =
                std::ranges::find(analysis.against, shown.cells(m, l).value_or(analysis.control));
            if (found == analysis.against.end()) return doc::Cell{};
            const auto j = static_cast<std::size_t>(found - analysis.against.begin());
            return doc::Cell{lead_text(board.metrics[i], analysis, analysis.pairs(i, j), j)};
        };
        table.panels.push_back(
            doc::Panel::grid(board.metrics[i].title, "Method", shown.methods, shown.learners, cell));
    }
    return table;
}

}  // namespace

std::vector<std::size_t> Factors::all() const {
    std::vector<std::size_t> indices;
    for (const std::optional<std::size_t>& cell : cells.values()) {
        if (cell) indices.push_back(*cell);
    }
    return indices;
}

std::optional<Factors> factors_of(const SuiteResults& suite) {
    struct Place {
        std::size_t index;
        std::size_t method;
        std::size_t learner;
    };
    Factors factors;
    std::vector<Place> places;
    std::vector<std::size_t> others;
    for (const std::size_t m : main_methods(suite)) {
        const std::string& name = suite.methods[m].name;
        // A slash within brackets, or before a blank, is part of another kind of name.
        const std::size_t slash = name.find_first_of("/(");
        if (slash == std::string::npos || slash == 0 || name[slash] != '/' ||
            !is_letter_at(name, slash + 1)) {
            others.push_back(m);
        } else {
            places.push_back({m, place_among(factors.methods, name.substr(0, slash)),
                              place_among(factors.learners, name.substr(slash + 1))});
        }
    }
    if (places.size() < 2) return std::nullopt;
    for (const std::size_t m : others)
        places.push_back({m, place_among(factors.methods, suite.methods[m].name),
                          place_among(factors.learners, own_learner)});
    factors.cells = {factors.methods.size(), factors.learners.size()};
    for (const Place& place : places) factors.cells(place.method, place.learner) = place.index;
    return factors;
}

std::vector<doc::Block> factor_blocks(const ScoreBoard& board, const Factors& factors) {
    std::vector<Ranking> rankings = rankings_of(board, factors.all(), {});
    if (rankings.empty()) rankings.emplace_back().by_metric.resize(board.metrics.size());
    std::vector<doc::Block> blocks;
    for (const Ranking& ranking : rankings) add_pivots(blocks, board, factors, ranking);
    if (std::optional<doc::Table> leads = lead_table(board, factors)) blocks.emplace_back(std::move(*leads));
    return blocks;
}

}  // namespace mdcbench
