#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "experiments/document/drawing/chart.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/figures/score_figures.hpp"
#include "experiments/report/suite_tables.hpp"
#include "experiments/results/figure_contents.hpp"
#include "experiments/results/result_folder.hpp"

namespace mdcbench {
namespace {

// Two plots fill one column of a paper, and five its page.
constexpr double curve_width = 124;
constexpr double curve_height = 96;
constexpr double curve_step_across = curve_width + 44;
constexpr double curve_step_down = 44 + curve_height;
constexpr std::size_t most_plots_across = 5;

/// The methods of one line. A reference is one method, drawn level.
struct Series {
    std::string name;
    std::vector<std::size_t> methods;
    bool reference = false;
};

/// The data sets of one plot: one, or its runs along a key of the protocol.
struct PlotSets {
    std::string title;
    std::vector<std::size_t> datasets;
};

std::vector<PlotSets> plot_sets(const SuiteResults& suite, const FigureRequest& request) {
    const HandicapKey* key = find_handicap_key(request.parameter);
    Gathered<std::size_t> plots;
    for (const std::size_t d : figure_datasets(suite, request)) {
        const DatasetRecord& dataset = suite.datasets[d];
        plots.add(dataset.protocol.handicap.labelled(dataset.entry_name(), key != nullptr ? key->name : ""),
                  d);
    }
    return plots.map([](auto& title, auto& datasets) { return PlotSets{title, datasets}; });
}

struct CurvePoint {
    double x = 0;
    double mean = 0;
    double deviation = 0;
    auto operator<=>(const CurvePoint&) const = default;
};

/// Methods share a line if they have one entry and differ in nothing but what the axis shows.
std::string series_name(const MethodRecord& method, const FigureRequest& request) {
    std::vector<Setting> others;
    for (const Setting& setting : method.parameters) {
        const bool varied = is_among(setting.name, method.grid);
        if (varied && request.type == FigureType::curve && setting.name != curve_parameter(method, request))
            others.push_back(setting);
    }
    return method.entry_name() + (others.empty() ? "" : ", " + settings_text(others));
}

std::vector<Series> curve_series(const SuiteResults& suite, const FigureRequest& request) {
    Gathered<std::size_t> lines;
    for (const std::size_t method : figure_methods(suite, request))
        lines.add(series_name(suite.methods[method], request), method);
    std::vector<Series> series = lines.map([](auto& name, auto& methods) { return Series{name, methods}; });
    for (const std::string& name : request.reference) {
        const std::size_t method = position_of(name, method_names(suite)).value();
        series.push_back({shown_name(suite.methods[method]), {method}, true});
    }
    return series;
}

std::optional<double> mean_features_kept(const SuiteResults& suite, std::size_t dataset, std::size_t method) {
    for (const ModelRecord& model : suite.models) {
        if (model.dataset != dataset || model.method != method) continue;
        double sum = 0;
        for (const ModelSummary::Row& row : model.summary.rows) sum += static_cast<double>(row.features_used);
        if (sum > 0) return sum / static_cast<double>(model.summary.rows.size());
    }
    return std::nullopt;
}

class CurvePainter {
public:
    CurvePainter(const SuiteResults& suite, const FigureRequest& request)
        : suite_(suite), request_(request), series_(curve_series(suite, request)) {}

    [[nodiscard]] std::string x_title() const {
        return request_.type == FigureType::curve ? svg::label(request_.parameter)
                                                  : "features kept per label";
    }

    [[nodiscard]] bool has_points(const MetricScores& metric, const PlotSets& sets) const {
        return std::ranges::any_of(series_, [&](const Series& series) {
            return !series.reference && !points_of(series, metric, sets).empty();
        });
    }

    /// Only the plots at the left and at the bottom need the axes' titles.
    void paint_plot(svg::Point corner, double width, const MetricScores& metric, const PlotSets& sets,
                    bool at_bottom) {
        std::vector<std::vector<CurvePoint>> lines;
        std::vector<double> xs;
        std::vector<double> ys;
        for (const Series& series : series_) {
            for (const CurvePoint& point : lines.emplace_back(points_of(series, metric, sets))) {
                if (!series.reference) xs.push_back(point.x);
                ys.insert(ys.end(), {point.mean - point.deviation, point.mean + point.deviation});
            }
        }
        svg::Axis across(xs, request_.log);
        if (request_.log && request_.type == FigureType::curve)
            across.mark(mapped(std::set(xs.begin(), xs.end()), [](double x) {
                return svg::Axis::Tick{x, fmt::format("{:g}", x)};
            }));
        const svg::Plot plot{corner, width, curve_height, across, score_axis(metric, ys)};
        constexpr std::size_t longest_title = 26;
        canvas.text(
            {corner.x + width / 2, corner.y - 11}, shortened(sets.title, longest_title),
            {.anchor = svg::Anchor::middle, .size = sets.title.size() > 20 ? 9.0 : 12.0, .bold = true});
        plot.draw_axes(canvas, at_bottom ? x_title() : "",
                       corner.x == svg::Plot::left_margin ? metric.title : "");
        for (std::size_t s = 0; s < lines.size(); ++s) paint_line(plot, lines[s], s);
    }

    /// Returns its height.
    double paint_legend(double top, double width) {
        return svg::draw_legend(canvas, {svg::Plot::left_margin, top}, width,
                                mapped(series_, [](const Series& series) {
                                    return svg::LegendEntry{.name = series.name, .marker = !series.reference};
                                }));
    }

    svg::Canvas canvas;

private:
    [[nodiscard]] std::optional<double> x_of(std::size_t dataset, std::size_t method) const {
        if (request_.type != FigureType::curve) return mean_features_kept(suite_, dataset, method);
        if (const HandicapKey* key = find_handicap_key(request_.parameter))
            return suite_.datasets[dataset].protocol.handicap.*key->field;
        return suite_.methods[method].number(curve_parameter(suite_.methods[method], request_).value());
    }

    [[nodiscard]] std::vector<CurvePoint> points_of(const Series& series, const MetricScores& metric,
                                                    const PlotSets& sets) const {
        std::vector<CurvePoint> points;
        for (const std::size_t dataset : sets.datasets) {
            for (const std::size_t method : series.methods) {
                const ScoreCell& cell = metric.cells(dataset, method);
                if (!cell.scored()) continue;
                if (series.reference) return {{.mean = cell.mean}};
                if (const std::optional<double> x = x_of(dataset, method))
                    points.push_back({*x, cell.mean, cell.deviation.value_or(0)});
            }
        }
        std::sort(points.begin(), points.end());
        return points;
    }

    void paint_line(const svg::Plot& plot, const std::vector<CurvePoint>& points, std::size_t series) {
        const svg::Stroke stroke = svg::series_stroke(series);
        if (series_[series].reference) {
            if (points.empty()) return;
            const double y = plot.at(1, points.front().mean).y;
            return canvas.line({{plot.corner.x, y}, {plot.corner.x + plot.width, y}}, stroke);
        }
        std::vector<svg::Point> means;
        for (const CurvePoint& point : points) {
            const double x = plot.at(point.x, point.mean).x;
            const auto level = [&](double value) {
                return std::clamp(plot.at(point.x, value).y, plot.corner.y, plot.corner.y + plot.height);
            };
            const double low = level(point.mean - point.deviation);
            const double high = level(point.mean + point.deviation);
            canvas.line(
                {{x - 2.5, low}, {x + 2.5, low}, {x, low}, {x, high}, {x - 2.5, high}, {x + 2.5, high}},
                {stroke.colour, 0.7});
            means.push_back(plot.at(point.x, point.mean));
        }
        canvas.line(means, stroke);
        for (const svg::Point& mean : means) svg::draw_marker(canvas, mean, series);
    }

    const SuiteResults& suite_;
    const FigureRequest& request_;
    std::vector<Series> series_;
};

}  // namespace

svg::Axis score_axis(const MetricScores& metric, const std::vector<double>& scores) {
    return svg::Axis(scores, false).within(0, metric.better == Better::higher ? 1 : largest_score);
}

std::optional<doc::Figure> curve_figure(const SuiteResults& suite, const ScoreBoard& board,
                                        const FigureRequest& request) {
    CurvePainter painter(suite, request);
    std::vector<std::pair<const MetricScores*, std::vector<PlotSets>>> rows;
    std::size_t across = 0;
    for (const MetricScores& metric : board.metrics) {
        if (!request.metrics.empty() && !position_of(metric.key, request.metrics)) continue;
        std::size_t plots = 0;
        for (const PlotSets& sets : plot_sets(suite, request)) {
            if (!painter.has_points(metric, sets)) continue;
            if (plots++ % most_plots_across == 0) rows.push_back({&metric, {}});
            rows.back().second.push_back(sets);
        }
        across = std::max(across, std::min(plots, most_plots_across));
    }
    if (rows.empty()) return std::nullopt;
    const double plot_width = across == 1 ? curve_width + curve_step_across : curve_width;
    svg::Point corner{0, 24 - curve_step_down};
    for (const auto& row : rows) {
        corner = {svg::Plot::left_margin, corner.y + curve_step_down};
        for (const PlotSets& sets : row.second) {
            painter.paint_plot(corner, plot_width, *row.first, sets, &row == &rows.back());
            corner.x += curve_step_across;
        }
    }
    const double width =
        svg::Plot::left_margin + curve_step_across * static_cast<double>(across - 1) + plot_width + 12;
    const double bottom = corner.y + curve_height + svg::Plot::bottom_margin - 4;
    const double height = bottom + painter.paint_legend(bottom, width);
    const std::string title = "Scores against " + painter.x_title();
    std::string caption =
        title + (request.log ? ", on a logarithmic axis" : "") +
        ". A point is the mean over the folds, and its bar reaches one standard deviation each way.";
    if (request.type == FigureType::features_kept)
        caption += " The features are counted in the first fold's model.";
    return doc::Figure{.caption = std::move(caption), .svg = painter.canvas.finish(width, height, title)};
}

}  // namespace mdcbench
