#include <fmt/format.h>

#include <algorithm>

#include "experiments/document/drawing/svg.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/figures/score_figures.hpp"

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

doc::Figure rank_figure(const ScoreBoard& board, const MetricScores& metric, const RankAnalysis& ranks) {
    const std::size_t k = ranks.methods.size();
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t at = 0; at < k; ++at)
        order.emplace_back(ranks.friedman.average_ranks[at], ranks.methods[at]);
    std::sort(order.begin(), order.end());
    std::vector<double> averages;
    std::vector<std::string> labels;
    for (const auto& [average, method] : order) {
        averages.push_back(average);
        labels.push_back(fmt::format("{} ({:.2f})", svg::label(board.methods[method]), average));
    }
    const double side = svg::widest(labels, 12) + 32;
    const RankAxis axis{.left = side, .per_rank = std::max(18.0, 340 / static_cast<double>(k - 1)), .y = 88};
    const double right = axis.x(static_cast<double>(k));
    const std::string title = fmt::format("{}: average ranks over {}", svg::label(metric.title),
                                          counted(ranks.datasets, "data set"));

    svg::Canvas canvas;
    canvas.text({12, 18}, title, {.size = 13, .bold = true});
    draw_rank_axis(canvas, axis, k, ranks.critical_difference);
    double y = axis.y + 4;
    // Nemenyi's test follows Friedman's: alone, it would tell methods apart on too few data sets.
    const bool differ = ranks.friedman.iman_davenport_p < significance_level;
    for (const auto& [first, last] :
         indistinct_runs(averages, differ ? ranks.critical_difference : static_cast<double>(k))) {
        y += 8;
        canvas.line({{axis.x(averages[first]) - 3, y}, {axis.x(averages[last]) + 3, y}}, {.width = 3.5});
    }
    const std::size_t on_left = (k + 1) / 2;
    for (std::size_t at = 0; at < k; ++at) {
        const bool left = at < on_left;
        const double level = y + 17 * static_cast<double>(left ? at + 1 : k - at);
        const double end = left ? axis.left - 12 : right + 12;
        canvas.line({{axis.x(averages[at]), axis.y}, {axis.x(averages[at]), level}, {end, level}},
                    {.width = 0.8});
        canvas.text({end + (left ? -4 : 4), level}, labels[at],
                    {.anchor = left ? svg::Anchor::end : svg::Anchor::start, .size = 12});
    }
    const double width =
        std::max({right + side, axis.x(1 + ranks.critical_difference) + 12, svg::text_width(title, 14) + 24});
    return {
        .caption = fmt::format(
            "{}; 1 is best. A bar joins methods that Nemenyi's test cannot tell apart at level {}.{}", title,
            significance_level, differ ? "" : " The Friedman test finds no difference among them at all."),
        .svg = canvas.finish(width, y + 17 * static_cast<double>(on_left) + 18, title)};
}

}  // namespace mdcbench
