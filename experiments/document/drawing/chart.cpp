#include "experiments/document/drawing/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace mdcbench::svg {
namespace {

constexpr double most_ticks = 6;

/// Powers of ten, with 2 and 5 between them on a short axis. `low` and `high` are exponents.
std::vector<Axis::Tick> logarithmic_ticks(double low, double high) {
    const int stride = static_cast<int>(std::ceil((high - low) / most_ticks));
    std::vector<Axis::Tick> ticks;
    for (int exponent = static_cast<int>(std::floor(low)); exponent <= high; exponent += stride) {
        for (const double digit : {1.0, 2.0, 5.0}) {
            const double value = digit * std::pow(10.0, exponent);
            const bool wanted = digit == 1 || high - low < 2.5;
            if (wanted && std::log10(value) >= low && std::log10(value) <= high)
                ticks.push_back({value, fmt::format("{:g}", value)});
        }
    }
    return ticks.size() >= 2 ? ticks : round_ticks(std::pow(10.0, low), std::pow(10.0, high));
}

}  // namespace

std::vector<Axis::Tick> round_ticks(double low, double high) {
    constexpr double slack = 1e-9;
    const double least_step = (high - low) / most_ticks * (1 - slack);
    if (!std::isnormal(least_step)) return {};
    int exponent = static_cast<int>(std::floor(std::log10(least_step)));
    double step = std::pow(10.0, exponent);
    for (const double factor : {2.0, 2.5, 2.0}) step *= step < least_step ? factor : 1;
    if (step > 6 * std::pow(10.0, exponent)) ++exponent;
    std::vector<Axis::Tick> ticks;
    const double first = std::ceil(low / step - slack);
    for (int i = 0; i <= most_ticks && (first + i) * step <= high + slack * step; ++i) {
        const double value = (first + i) * step + 0.0;
        ticks.push_back({value, fmt::format("{:.{}f}", value, std::max(0, -exponent))});
    }
    return ticks;
}

Axis::Axis(const std::vector<double>& values, bool logarithmic) : logarithmic_(logarithmic) {
    const auto [least, most] = std::ranges::minmax_element(values);
    low_ = logarithmic ? std::log10(*least) : *least;
    high_ = logarithmic ? std::log10(*most) : *most;
    const double size = std::max(1.0, std::abs(high_));
    const double margin = high_ - low_ > 1e-9 * size ? 0.07 * (high_ - low_) : 0.01 * size;
    low_ -= margin;
    high_ += margin;
}

Axis Axis::within(double least, double most) const {
    Axis cut = *this;
    cut.low_ = std::max(low_, least);
    cut.high_ = std::min(high_, most);
    return cut.low_ < cut.high_ ? cut : *this;
}

double Axis::share(double value) const {
    return ((logarithmic_ ? std::log10(value) : value) - low_) / (high_ - low_);
}

std::vector<Axis::Tick> Axis::ticks(double length) const {
    const std::vector<Tick> all = !marked_.empty() ? marked_
                                  : logarithmic_   ? logarithmic_ticks(low_, high_)
                                                   : round_ticks(low_, high_);
    const auto crowded = [&](const Tick& a, const Tick& b) {
        return length * (share(b.value) - share(a.value)) < (text_width(a.text) + text_width(b.text)) / 2 + 2;
    };
    std::vector<Tick> kept = all;
    for (std::size_t stride = 2; std::adjacent_find(kept.begin(), kept.end(), crowded) != kept.end();
         ++stride) {
        kept.clear();
        for (std::size_t at = 0; at < all.size(); at += stride) kept.push_back(all[at]);
    }
    return kept;
}

Point Plot::at(double x_value, double y_value) const {
    return {corner.x + width * x.share(x_value), corner.y + height * (1 - y.share(y_value))};
}

void Plot::draw_axes(Canvas& canvas, const std::string& x_title, const std::string& y_title) const {
    const Stroke grid{.colour = "#e2e2e2", .width = 0.6};
    const double bottom = corner.y + height;
    for (const Axis::Tick& tick : x.ticks(width)) {
        const double across = corner.x + width * x.share(tick.value);
        canvas.line({{across, corner.y}, {across, bottom}}, grid);
        canvas.line({{across, bottom}, {across, bottom + 3}});
        canvas.text({across, bottom + 11}, tick.text, {.anchor = Anchor::middle});
    }
    for (const Axis::Tick& tick : y.ticks()) {
        const double down = bottom - height * y.share(tick.value);
        canvas.line({{corner.x, down}, {corner.x + width, down}}, grid);
        canvas.line({{corner.x - 3, down}, {corner.x, down}});
        canvas.text({corner.x - 5, down}, tick.text, {.anchor = Anchor::end});
    }
    canvas.frame(corner, width, height);
    if (!x_title.empty())
        canvas.text({corner.x + width / 2, bottom + 28}, x_title, {.anchor = Anchor::middle, .size = 12});
    if (!y_title.empty())
        canvas.text({corner.x - left_margin + 14, corner.y + height / 2}, y_title,
                    {.anchor = Anchor::middle, .size = 12, .upward = true});
}

Stroke series_stroke(std::size_t series) {
    constexpr std::array<std::string_view, 5> colours{"#08519c", "#c4500a", "#1b7f5c", "#8e4a9e", "#555555"};
    constexpr std::array<std::string_view, 4> dashes{"", "6 3", "2 2", "7 2 2 2"};
    return {colours[series % colours.size()], 1.5, dashes[series % dashes.size()]};
}

void draw_marker(Canvas& canvas, Point at, std::size_t series) {
    // A circle, a square and a triangle, each from the point itself.
    constexpr std::array<std::string_view, 3> outlines{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z", "m-3-3h6v6h-6z",
                                                       "m0-4l3.8 6.5h-7.6z"};
    const std::string_view colour = series_stroke(series).colour;
    canvas.shape(fmt::format("M{} {}{}", number(at.x), number(at.y), outlines[series % outlines.size()]),
                 series % 2 == 0 ? colour : "#fff", colour);
}

double draw_legend(Canvas& canvas, Point corner, double right, const std::vector<LegendEntry>& entries) {
    Point at{corner.x, corner.y + 10};
    for (std::size_t s = 0; s < entries.size(); ++s) {
        const std::string name = label(entries[s].name);
        const double sample = entries[s].line ? 30 : 8;
        const double length = sample + 6 + text_width(name, 12);
        if (s > 0 && at.x + length > right) at = {corner.x, at.y + 17};
        if (entries[s].line) canvas.line({at, {at.x + sample, at.y}}, series_stroke(s));
        if (entries[s].marker) draw_marker(canvas, {at.x + sample / 2, at.y}, s);
        canvas.text({at.x + sample + 6, at.y}, name, {.size = 12});
        at.x += length + 18;
    }
    return at.y + 14 - corner.y;
}

}  // namespace mdcbench::svg
