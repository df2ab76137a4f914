#include <fmt/format.h>

#include <algorithm>

#include "experiments/document/wording.hpp"
#include "experiments/report/factors.hpp"
#include "experiments/report/figures/score_figures.hpp"

namespace mdcbench {

doc::Figure factor_figure(const Factors& factors, const MetricScores& metric, const CommonGround& ground) {
    constexpr double plot_width = 280;
    constexpr double row_height = 26;
    const std::vector<std::string> names = mapped(factors.methods, svg::label);
    const auto rows = static_cast<double>(names.size());
    const auto level = [&](std::size_t m) { return rows - 0.5 - static_cast<double>(m); };
    svg::Axis down = svg::Axis({0, rows}, false).within(0, rows);
    std::vector<svg::Axis::Tick> ticks;
    for (std::size_t m = names.size(); m-- > 0;) ticks.push_back({level(m), names[m]});
    down.mark(std::move(ticks));
    const svg::Plot plot{{svg::widest(names) + 16, 12},
                         plot_width,
                         row_height * rows,
                         score_axis(metric, ground.means(metric)),
                         down};

    svg::Canvas canvas;
    const std::string title = fmt::format("{}, mean over {}", svg::label(metric.title),
                                          counted(ground.datasets.size(), "data set"));
    plot.draw_axes(canvas, title, "");
    const auto learners = static_cast<double>(factors.learners.size());
    for (std::size_t l = 0; l < factors.learners.size(); ++l) {
        // Each learner has its own height within a row, so that equal scores do not hide each other.
        const double shift = 0.6 * ((learners - 1) / 2 - static_cast<double>(l)) / learners;
        for (std::size_t m = 0; m < names.size(); ++m) {
            if (const std::optional<std::size_t> method = factors.cells(m, l))
                svg::draw_marker(canvas, plot.at(ground.mean(metric, *method), level(m) + shift), l);
        }
    }
    const double width = plot.corner.x + plot_width + 16;
    const double bottom = plot.corner.y + plot.height + svg::Plot::bottom_margin - 4;
    const double legend =
        svg::draw_legend(canvas, {12, bottom}, width, mapped(factors.learners, [](const std::string& name) {
                             return svg::LegendEntry{.name = name, .line = false};
                         }));
    return {.caption = title + ", of each method over each learner.",
            .svg = canvas.finish(width, bottom + legend, title)};
}

}  // namespace mdcbench
