#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mdcbench::svg {

struct Point {
    double x = 0;
    double y = 0;  ///< downwards
};

enum class Anchor { start, middle, end };

constexpr std::string_view ink = "#1a1a1a";

struct TextStyle {
    Anchor anchor = Anchor::start;
    double size = 11;
    bool bold = false;
    bool upward = false;  ///< turned a quarter, to read from the bottom
    std::string_view colour = ink;
};

struct Stroke {
    std::string_view colour = ink;
    double width = 1;
    std::string_view dashes;
};

/// A generous estimate, since the reader's font is not known.
[[nodiscard]] double text_width(std::string_view text, double size = 11);
[[nodiscard]] double widest(const std::vector<std::string>& texts, double size = 11);
/// A user's name, short enough to label something.
[[nodiscard]] std::string label(std::string_view name);

/// Collects shapes. It uses no ids, so that several figures can stand in one HTML page.
class Canvas {
public:
    /// `at` is level with the middle of the letters.
    void text(Point at, std::string_view text, const TextStyle& style = {});
    void line(const std::vector<Point>& points, const Stroke& stroke = {});
    void frame(Point corner, double width, double height);
    /// `outline` is SVG path data, of the commands that to_pdf() knows: M, L, m, l, h, v, z, and a for half a
    /// circle with level ends.
    void shape(std::string_view outline, std::string_view fill, std::string_view edge = "none");

    /// The whole file, on white.
    [[nodiscard]] std::string finish(double width, double height, std::string_view title) const;

private:
    std::string body_;
};

/// Path data for a rectangle.
[[nodiscard]] std::string box(Point corner, double width, double height);
/// A coordinate, to one decimal.
[[nodiscard]] std::string number(double value);

/// What Canvas::finish() gave, as a PDF of one page with its fonts embedded. It holds no date, so a machine
/// always gives the same bytes. Throws std::runtime_error.
[[nodiscard]] std::string to_pdf(std::string_view drawing);

}  // namespace mdcbench::svg
