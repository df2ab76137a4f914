#include <algorithm>

#include "experiments/document/drawing/chart.hpp"
#include "experiments/document/wording.hpp"
#include "experiments/report/figures/score_figures.hpp"
#include "experiments/report/suite_tables.hpp"
#include "experiments/results/figure_contents.hpp"

namespace mdcbench {
namespace {

constexpr double curve_width = 180;
constexpr double curve_height = 140;
constexpr double curve_step_across = svg::Plot::left_margin + curve_width + 8;
constexpr double curve_step_down = 24 + curve_height + svg::Plot::bottom_margin;

/// The methods of one line. A reference is one method, drawn level.
struct Series {
    std::string name;
    std::vector<std::size_t> methods;
    bool reference = false;
};

struct CurvePoint {
    double x = 0;
    double mean = 0;
    double deviation = 0;
    auto operator<=>(const CurvePoint&) const = default;
};

/// Methods share a line if they have one base and differ in nothing but what the axis shows.
std::string series_name(const MethodRecord& method, const FigureRequest& request) {
    std::vector<Setting> others;
    for (const Setting& setting : method.parameters) {
        const bool varied =
            std::find(method.grid.begin(), method.grid.end(), setting.name) != method.grid.end();
        if (varied && request.type == FigureType::curve && setting.name != request.parameter)
            others.push_back(setting);
    }
    return others.empty() ? method.base : method.base + ", " + settings_text(others);
}

std::vector<Series> curve_series(const SuiteResults& suite, const FigureRequest& request) {
    std::vector<Series> series;
    for (const std::size_t method : figure_methods(suite, request)) {
        const std::string name = series_name(suite.methods[method], request);
        auto found =
            std::find_if(series.begin(), series.end(), [&](const Series& each) { return each.name == name; });
        if (found == series.end()) found = series.insert(found, {name});
        found->methods.push_back(method);
    }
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

    /// Whether there was anything to draw.
    bool paint_plot(svg::Point corner, const MetricScores& metric, std::size_t dataset) {
        std::vector<std::vector<CurvePoint>> lines;
        std::vector<double> xs;
        std::vector<double> ys;
        for (const Series& series : series_) {
            for (const CurvePoint& point : lines.emplace_back(points_of(series, metric, dataset))) {
                if (!series.reference) xs.push_back(point.x);
                ys.insert(ys.end(), {point.mean - point.deviation, point.mean + point.deviation});
            }
        }
        if (xs.empty()) return false;
        const svg::Plot plot{corner, curve_width, curve_height, svg::Axis(xs, request_.log),
                             svg::Axis(ys, false)};
        constexpr std::size_t longest_title = 24;
        canvas.text({corner.x + curve_width / 2, corner.y - 11},
                    shortened(suite_.datasets[dataset].name, longest_title),
                    {.anchor = svg::Anchor::middle, .size = 12, .bold = true});
        plot.draw_axes(canvas, x_title(), metric.title);
        for (std::size_t s = 0; s < lines.size(); ++s) paint_line(plot, lines[s], s);
        return true;
    }

    /// Returns its height.
    double paint_legend(double top, double width) {
        svg::Point at{svg::Plot::left_margin, top + 10};
        for (std::size_t s = 0; s < series_.size(); ++s) {
            const std::string name = svg::label(series_[s].name);
            const double length = 36 + svg::text_width(name, 12);
            if (s > 0 && at.x + length > width) at = {svg::Plot::left_margin, at.y + 17};
            canvas.line({at, {at.x + 30, at.y}}, svg::series_stroke(s));
            if (!series_[s].reference) svg::draw_marker(canvas, {at.x + 15, at.y}, s);
            canvas.text({at.x + 36, at.y}, name, {.size = 12});
            at.x += length + 18;
        }
        return at.y + 14 - top;
    }

    svg::Canvas canvas;

private:
    [[nodiscard]] std::vector<CurvePoint> points_of(const Series& series, const MetricScores& metric,
                                                    std::size_t dataset) const {
        std::vector<CurvePoint> points;
        for (const std::size_t method : series.methods) {
            const ScoreCell& cell = metric.cells(dataset, method);
            if (!cell.scored()) continue;
            if (series.reference) return {{.mean = cell.mean}};
            const std::optional<double> x = request_.type == FigureType::curve
                                                ? suite_.methods[method].number(request_.parameter)
                                                : mean_features_kept(suite_, dataset, method);
            if (x) points.push_back({*x, cell.mean, cell.deviation.value_or(0)});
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
            const auto [x, low] = plot.at(point.x, point.mean - point.deviation);
            const double high = plot.at(point.x, point.mean + point.deviation).y;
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

std::optional<doc::Figure> curve_figure(const SuiteResults& suite, const ScoreBoard& board,
                                        const FigureRequest& request) {
    const std::vector<std::size_t> datasets = figure_datasets(suite, request);
    // A row per metric; for one data set, the metrics side by side.
    const std::size_t across = datasets.size() == 1 ? std::min<std::size_t>(3, board.metrics.size())
                                                    : std::min<std::size_t>(4, datasets.size());
    const double width = curve_step_across * static_cast<double>(std::max<std::size_t>(across, 2)) + 8;
    CurvePainter painter(suite, request);
    std::size_t plots = 0;
    double bottom = 0;
    for (const MetricScores& metric : board.metrics) {
        for (const std::size_t dataset : datasets) {
            const std::size_t row = plots / across;
            const svg::Point corner{
                svg::Plot::left_margin + curve_step_across * static_cast<double>(plots % across),
                26 + curve_step_down * static_cast<double>(row)};
            if (!painter.paint_plot(corner, metric, dataset)) continue;
            ++plots;
            bottom = corner.y + curve_height + svg::Plot::bottom_margin;
        }
    }
    if (plots == 0) return std::nullopt;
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
