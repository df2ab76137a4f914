#include "experiments/document/drawing/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/document/wording.hpp"

namespace mdcbench::svg {
namespace {

std::string stroked_path(const std::string& outline, const Stroke& stroke) {
    return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}"{}/>)"
                       "\n",
                       outline, stroke.colour, stroke.width,
                       stroke.dashes.empty() ? "" : fmt::format(R"( stroke-dasharray="{}")", stroke.dashes));
}

/// In ems, for Helvetica and its like.
double character_width(std::string_view character) {
    if (character.size() > 1) return display_width(character) == 2 ? 1 : 0.7;
    if (character.find_first_of(" .,:;'|!()[]-/fijlrtI") == 0) return 0.34;
    if (character.find_first_of("mwMW%@") == 0) return 0.92;
    return character >= "A" && character <= "Z" ? 0.74 : 0.59;
}

}  // namespace

std::string number(double value) {
    // The slight tilt keeps the last bit of a logarithm from deciding how a half is rounded.
    constexpr double tilt = 1e-6;
    return fmt::format("{}", std::round(value * 10 + tilt) / 10 + 0.0);
}

std::string box(Point corner, double width, double height) {
    return fmt::format("M{} {}h{}v{}h{}z", number(corner.x), number(corner.y), number(width), number(height),
                       number(-width));
}

double text_width(std::string_view text, double size) {
    double ems = 0;
    for (const std::string_view character : characters_of(text)) ems += character_width(character);
    return ems * size;
}

double widest(const std::vector<std::string>& texts, double size) {
    double width = 0;
    for (const std::string& text : texts) width = std::max(width, text_width(text, size));
    return width;
}

std::string label(std::string_view name) {
    constexpr std::size_t longest_label = 48;
    return shortened(name, longest_label);
}

void Canvas::text(Point at, std::string_view text, const TextStyle& style) {
    // Not every program that converts SVG knows dominant-baseline.
    const double drop = 0.35 * style.size;
    body_ += style.upward ? fmt::format(R"~(<text transform="translate({} {}) rotate(-90)")~",
                                        number(at.x + drop), number(at.y))
                          : fmt::format(R"(<text x="{}" y="{}")", number(at.x), number(at.y + drop));
    if (style.anchor != Anchor::start)
        body_ += style.anchor == Anchor::end ? R"( text-anchor="end")" : R"( text-anchor="middle")";
    if (style.size != TextStyle{}.size) body_ += fmt::format(R"( font-size="{}")", number(style.size));
    if (style.bold) body_ += R"( font-weight="bold")";
    if (style.colour != ink) body_ += fmt::format(R"( fill="{}")", style.colour);
    body_ += ">" + markup_escaped(text) + "</text>\n";
}

void Canvas::line(const std::vector<Point>& points, const Stroke& stroke) {
    std::string outline;
    for (const Point& point : points)
        outline += fmt::format("{}{} {}", outline.empty() ? 'M' : 'L', number(point.x), number(point.y));
    if (points.size() > 1) body_ += stroked_path(outline, stroke);
}

void Canvas::frame(Point corner, double width, double height) {
    body_ += stroked_path(box(corner, width, height), {});
}

void Canvas::shape(std::string_view outline, std::string_view fill, std::string_view edge) {
    body_ += fmt::format(R"(<path d="{}" fill="{}" stroke="{}"/>)"
                         "\n",
                         outline, fill, edge);
}

std::string Canvas::finish(double width, double height, std::string_view title) const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="Helvetica, Arial, sans-serif" font-size="{2}" fill="{3}">)"
        "\n<title>{4}</title>\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{5}</svg>\n",
        std::ceil(width), std::ceil(height), TextStyle{}.size, ink, markup_escaped(title), body_);
}

}  // namespace mdcbench::svg
