#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/support/text.hpp"
#include "experiments/document/drawing/svg.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/figures/score_figures.hpp"
#include "experiments/report/score_tables.hpp"

namespace mdcbench {
namespace {

/// Rank 1 is at the left.
struct RankAxis {
    double left = 0;
    double per_rank = 0;
    double y = 0;

    [[nodiscard]] double x(double rank) const { return left + (rank - 1) * per_rank; }
};

void draw_rank_axis(svg::Canvas& canvas, const RankAxis& axis, std::size_t methods, double critical) {
    canvas.line({{axis.x(1), axis.y}, {axis.x(static_cast<double>(methods)), axis.y}});
    for (std::size_t rank = 1; rank <= methods; ++rank) {
        const double x = axis.x(static_cast<double>(rank));
        canvas.line({{x, axis.y - 5}, {x, axis.y}});
        canvas.text({x, axis.y - 14}, std::to_string(rank), {.anchor = svg::Anchor::middle});
    }
    const double y = axis.y - 34;
    const double end = axis.x(1 + critical);
    canvas.line(
        {{axis.left, y - 3}, {axis.left, y + 3}, {axis.left, y}, {end, y}, {end, y - 3}, {end, y + 3}});
    canvas.text({(axis.left + end) / 2, y - 10}, fmt::format("CD = {:.2f}", critical),
                {.anchor = svg::Anchor::middle});
}

/// Breaks each sentence at blanks to fit `width`, from `y` down. Returns the level below the last line.
double draw_footnotes(svg::Canvas& canvas, const std::vector<std::string>& sentences, double y,
                      double width) {
    constexpr double margin = 12;
    const auto wide = [](std::string_view text) { return svg::text_width(text); };
    for (const std::string& sentence : sentences) {
        for (const std::string& line : broken_lines(sentence, width - 2 * margin, wide)) {
            canvas.text({margin, y}, line);
            y += 15;
        }
    }
    return y;
}

/// `coverage` is drawn too, as the file may travel without its caption.
doc::Figure rank_figure(const ScoreBoard& board, const MetricScores& metric, const RankAnalysis& ranks,
                        const std::vector<std::string>& coverage, double level) {
    const std::size_t k = ranks.methods.size();
    std::vector<double> averages;
    std::vector<std::string> labels;
    for (const auto& [average, method] : ranks.best_first()) {
        averages.push_back(average);
        labels.push_back(fmt::format("{} ({:.2f})", svg::label(board.methods[method]), average));
    }
    const double side = svg::widest(labels, 12) + 16;
    const RankAxis axis{.left = side, .per_rank = std::max(15.0, 150 / static_cast<double>(k - 1)), .y = 88};
    const double right = axis.x(static_cast<double>(k));
    const std::string title = fmt::format("{}: average ranks over {}", svg::label(metric.title),
                                          counted(ranks.datasets.size(), "data set"));

    svg::Canvas canvas;
    canvas.text({12, 18}, title, {.size = 12, .bold = true});
    draw_rank_axis(canvas, axis, k, ranks.critical_difference);
    double y = axis.y + 4;
    const auto draw_bar = [&](double left_end, double right_end) {
        y += 8;
        canvas.line({{left_end, y}, {right_end, y}}, {.width = 3.5});
    };
    const double reach = ranks.differ ? ranks.critical_difference : static_cast<double>(k);
    if (ranks.control) {
        const double middle = ranks.average_rank(*ranks.control).value();
        draw_bar(std::max(axis.left - 3, axis.x(middle - reach)),
                 std::min(right + 3, axis.x(middle + reach)));
    } else {
        for (const auto& [first, last] : indistinct_runs(averages, reach))
            draw_bar(axis.x(averages[first]) - 3, axis.x(averages[last]) + 3);
    }
    const std::size_t on_left = (k + 1) / 2;
    for (std::size_t at = 0; at < k; ++at) {
        const bool left = at < on_left;
        const double down = y + 17 * static_cast<double>(left ? at + 1 : k - at);
        const double end = left ? axis.left - 8 : right + 8;
        canvas.line({{axis.x(averages[at]), axis.y}, {axis.x(averages[at]), down}, {end, down}},
                    {.width = 0.8});
        canvas.text({end + (left ? -4 : 4), down}, labels[at],
                    {.anchor = left ? svg::Anchor::end : svg::Anchor::start,
                     .size = 12,
                     .bold = ranks.best_first()[at].second == ranks.control});
    }
    const double width =
        std::max({right + side, axis.x(1 + ranks.critical_difference) + 12, svg::text_width(title, 12) + 24});
    double height = y + 17 * static_cast<double>(on_left) + 18;
    if (!coverage.empty()) height = draw_footnotes(canvas, coverage, height + 8, width);
    const std::string bars =
        ranks.control ? "The bar covers the methods that the Bonferroni-Dunn test cannot tell from " +
                            board.methods[*ranks.control]
                      : "A bar joins methods that Nemenyi's test cannot tell apart";
    return {.caption =
                fmt::format("{}; 1 is best. {} at level {}.{}{}{}", title, bars, level,
                            ranks.differ ? "" : " The Friedman test finds no difference among them at all.",
                            coverage.empty() ? "" : " ", join(coverage, " ")),
            .svg = canvas.finish(width, height, title)};
}

}  // namespace

std::vector<std::pair<std::size_t, std::size_t>> indistinct_runs(const std::vector<double>& ranks,
                                                                 double critical) {
    std::vector<std::pair<std::size_t, std::size_t>> runs;
    for (std::size_t first = 0; first < ranks.size(); ++first) {
        std::size_t last = first;
        while (last + 1 < ranks.size() && ranks[last + 1] - ranks[first] < critical) ++last;
        if (last > first && (runs.empty() || last > runs.back().second)) runs.emplace_back(first, last);
    }
    return runs;
}

std::vector<std::pair<std::string, doc::Figure>> rank_figures(const ScoreBoard& board,
                                                              const Analysis& analysis,
                                                              const Ranking& ranking) {
    std::vector<std::pair<std::string, doc::Figure>> figures;
    for (std::size_t i = 0; i < board.metrics.size(); ++i) {
        const MetricScores& metric = board.metrics[i];
        const std::optional<RankAnalysis>& ranks = ranking.by_metric[i];
        if (!ranks) continue;
        figures.emplace_back(metric.key, rank_figure(board, metric, *ranks,
                                                     rank_coverage(board, metric, *ranks, analysis.methods()),
                                                     analysis.rule.level));
    }
    return figures;
}

}  // namespace mdcbench
