#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "experiments/document/drawing/svg.hpp"

namespace mdcbench::svg {

/// A range of values with round ticks inside it.
class Axis {
public:
    /// Covers the values, with a margin. There must be some, and positive ones for a logarithmic axis.
    Axis(const std::vector<double>& values, bool logarithmic);

    /// A linear axis, cut off where no value can lie.
    [[nodiscard]] Axis within(double least, double most) const;

    /// From 0 at the low end to 1 at the high one.
    [[nodiscard]] double share(double value) const;

    struct Tick {
        double value = 0;
        std::string text;
    };
    /// Puts these, in rising order, in place of the round ticks.
    void mark(std::vector<Tick> ticks) { marked_ = std::move(ticks); }
    /// Few enough that their texts stand apart along `length`.
    [[nodiscard]] std::vector<Tick> ticks(double length = 1e9) const;

private:
    bool logarithmic_;
    double low_;  ///< exponents of ten, on a logarithmic axis
    double high_;
    std::vector<Tick> marked_;
};

/// Three to seven multiples of 1, 2 or 5 times a power of ten, from `low` to `high`; none if a double
/// cannot hold their distance.
[[nodiscard]] std::vector<Axis::Tick> round_ticks(double low, double high);

/// A rectangle with two axes.
struct Plot {
    Point corner;
    double width = 0;
    double height = 0;
    Axis x;
    Axis y;

    /// The space that draw_axes() takes to the left of the rectangle and below it.
    static constexpr double left_margin = 62;
    static constexpr double bottom_margin = 42;

    [[nodiscard]] Point at(double x_value, double y_value) const;
    void draw_axes(Canvas& canvas, const std::string& x_title, const std::string& y_title) const;
};

/// Series differ in dashes and marker as well as in colour, so that they can be told apart in grey.
[[nodiscard]] Stroke series_stroke(std::size_t series);
void draw_marker(Canvas& canvas, Point at, std::size_t series);

struct LegendEntry {
    std::string name;
    bool line = true;
    bool marker = true;
};
/// An entry for each series, in lines from `corner` that end before `right`. Returns its height.
double draw_legend(Canvas& canvas, Point corner, double right, const std::vector<LegendEntry>& entries);

}  // namespace mdcbench::svg
