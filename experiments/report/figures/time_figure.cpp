#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/document/drawing/chart.hpp"
#include "experiments/report/figures/score_figures.hpp"
#include "experiments/report/score_tables.hpp"
#include "experiments/report/suite_tables.hpp"

namespace mdcbench {
namespace {

/// With more, the plot grows beyond the width of a paper's column.
constexpr double labels_in_one_column = 12;

/// The space that a marker or a label takes.
struct Patch {
    double left = 0;
    double right = 0;
    double y = 0;

    [[nodiscard]] bool overlaps(const Patch& other) const {
        constexpr double line_height = 11.5;
        return left < other.right && other.left < right && std::abs(y - other.y) < line_height;
    }
};

/// The free place nearest to `point`: beside it, or else ever further up or down.
Patch free_patch(svg::Point point, double width, const std::vector<Patch>& taken, const svg::Plot& plot) {
    constexpr double gap = 8;
    constexpr int farthest = 20;
    for (int step = 0; step <= farthest; ++step) {
        for (const double y : {point.y - 6 * step, point.y + 6 * step}) {
            for (const double left : {point.x + gap, point.x - gap - width}) {
                const Patch patch{left, left + width, y};
                const bool inside = left > plot.corner.x && patch.right < plot.corner.x + plot.width &&
                                    y > plot.corner.y + 6 && y < plot.corner.y + plot.height - 6;
                if (inside &&
                    std::ranges::none_of(taken, [&](const Patch& other) { return patch.overlaps(other); })) {
                    return patch;
                }
            }
        }
    }
    const double left = point.x < plot.corner.x + plot.width / 2 ? point.x + gap : point.x - gap - width;
    return {left, left + width, point.y};
}

void draw_labelled_points(svg::Canvas& canvas, const svg::Plot& plot, const std::vector<svg::Point>& points,
                          const std::vector<std::string>& labels) {
    std::vector<Patch> taken;
    taken.reserve(2 * points.size());
    for (const svg::Point& point : points) taken.push_back({point.x - 4, point.x + 4, point.y});
    for (std::size_t at = 0; at < points.size(); ++at) {
        const Patch patch = free_patch(points[at], svg::text_width(labels[at]), taken, plot);
        taken.push_back(patch);
        const bool on_right = patch.left > points[at].x;
        const svg::Point near{on_right ? patch.left : patch.right, patch.y};
        canvas.line({points[at], {near.x + (on_right ? -1.5 : 1.5), near.y}},
                    {.colour = "#888", .width = 0.6});
        canvas.text(near, labels[at], {.anchor = on_right ? svg::Anchor::start : svg::Anchor::end});
    }
    for (const svg::Point& point : points) svg::draw_marker(canvas, point, 0);
}

}  // namespace

std::optional<doc::Figure> time_figure(const SuiteResults& suite, const ScoreBoard& board,
                                       const std::vector<std::size_t>& methods) {
    const MetricScores& metric = board.metrics.front();
    const CommonGround common = common_ground(metric, board.measured(methods));
    const UnitGrid grid = unit_grid(suite);
    std::vector<double> seconds;
    std::vector<double> scores;
    std::vector<std::string> labels;
    for (const std::size_t method : common.methods) {
        double sum = 0;
        for (const std::size_t dataset : common.datasets)
            sum += summed_seconds(grid(dataset, method)).total();
        if (sum <= 0) continue;  // imported predictions have no times
        seconds.push_back(sum);
        scores.push_back(common.mean(metric, method));
        labels.push_back(svg::label(board.methods[method]));
    }
    if (seconds.size() < 2) return std::nullopt;
    const double growth = std::sqrt(std::max(1.0, static_cast<double>(labels.size()) / labels_in_one_column));
    const svg::Plot plot{{svg::Plot::left_margin, 34},
                         std::round(280 * growth),
                         std::round(180 * growth),
                         svg::Axis(seconds, true),
                         score_axis(metric, scores)};
    std::vector<svg::Point> points;
    points.reserve(scores.size());
    for (std::size_t at = 0; at < scores.size(); ++at) points.push_back(plot.at(seconds[at], scores[at]));

    const std::string title = metric.title + " against time";
    svg::Canvas canvas;
    canvas.text({12, 18}, title, {.size = 12, .bold = true});
    plot.draw_axes(canvas,
                   std::string(suite.cpu_seconds ? "CPU" : "wall-clock") + " seconds in all (logarithmic)",
                   "mean " + metric.title);
    draw_labelled_points(canvas, plot, points, labels);
    return doc::Figure{
        .caption = fmt::format(
            "{}: the mean score and the total time, shared work included, over {}. Best is {} left.", title,
            sets_covered(board, common.datasets), metric.better == Better::higher ? "top" : "bottom"),
        .svg = canvas.finish(plot.corner.x + plot.width + 18,
                             plot.corner.y + plot.height + svg::Plot::bottom_margin, title)};
}

}  // namespace mdcbench
