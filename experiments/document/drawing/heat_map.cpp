#include "experiments/document/drawing/heat_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/support/lists.hpp"
#include "experiments/document/drawing/chart.hpp"

namespace mdcbench::svg {
namespace {

constexpr int shade_count = 24;
constexpr double heat_margin = 12;
constexpr double block_gap = 12;

/// The colour of a shade from -shade_count to shade_count. Only 0 is white, and lightness falls
/// alike on both sides.
std::string shade_colour(int shade) {
    using Rgb = std::array<double, 3>;
    using Ramp = std::array<Rgb, 3>;
    constexpr Ramp blue{{{236, 243, 251}, {82, 150, 204}, {8, 36, 88}}};
    constexpr Ramp orange{{{253, 240, 228}, {218, 118, 44}, {78, 24, 4}}};
    if (shade == 0) return "#fff";
    const Ramp& ramp = shade > 0 ? blue : orange;
    const double position = 2.0 * (std::abs(shade) - 1) / (shade_count - 1);
    const std::size_t from = position < 1 ? 0 : 1;
    std::string colour = "#";
    for (std::size_t c = 0; c < 3; ++c) {
        const double level =
            std::lerp(ramp[from][c], ramp[from + 1][c], position - static_cast<double>(from));
        colour += fmt::format("{:02x}", std::lround(level));
    }
    return colour;
}

class HeatPainter {
public:
    explicit HeatPainter(const HeatMap& map) : map_(map), scale_end_(map.scale_end) {
        const auto across = static_cast<double>(map.columns.size() * map.blocks.size());
        const double largest = map.blocks.front().texts.empty() ? 26 : 40;
        cell_ = std::clamp(std::floor(620 / std::max(across, static_cast<double>(map.rows.size()))), 11.0,
                           largest);
        font_ = std::min(11.0, cell_ - 2);
        block_width_ = cell_ * static_cast<double>(map.columns.size());
        height_ = cell_ * static_cast<double>(map.rows.size());
        block_step_ = block_width_;
        for (const HeatMap::Block& block : map.blocks) {
            block_step_ = std::max(block_step_, text_width(block.name, 12));
            for (const double value : block.values.values()) {
                scale_end_ = std::max(scale_end_, std::abs(value));
                signed_ = signed_ || value < 0;
            }
        }
        block_step_ = std::ceil(block_step_) + block_gap;
        scale_end_ = scale_end_ == 0 ? 1 : std::clamp(scale_end_, 1e-30, 1e30);  // so that nothing overflows
        corner_ = {std::ceil(heat_margin + widest_label(map.rows) + 5),
                   map.blocks.front().name.empty() ? 38.0 : 54.0};
    }

    std::string paint() {
        canvas_.text({heat_margin, 18}, map_.title, {.size = 13, .bold = true});
        for (std::size_t i = 0; i < map_.rows.size(); ++i) {
            canvas_.text({corner_.x - 5, corner_.y + offset(i) + cell_ / 2}, map_.rows[i].text,
                         {.anchor = Anchor::end, .size = font_});
        }
        double left = corner_.x;
        for (const HeatMap::Block& block : map_.blocks) {
            paint_cells(block.values, left);
            paint_texts(block, left);
            paint_surround(block.name, left);
            left += block_step_;
        }
        const double scale_height = std::clamp(height_, 120.0, 240.0);
        const double right = paint_scale(left + 4, scale_height);
        const double bottom = corner_.y + std::max(height_ + 5 + widest_label(map_.columns), scale_height);
        return canvas_.finish(std::max(right, heat_margin + text_width(map_.title, 14)) + heat_margin,
                              bottom + heat_margin, map_.title);
    }

private:
    [[nodiscard]] double offset(std::size_t cells) const { return cell_ * static_cast<double>(cells); }

    [[nodiscard]] double widest_label(const std::vector<HeatLabel>& labels) const {
        return widest(mapped(labels, &HeatLabel::text), font_);
    }

    /// One path for all cells of a shade keeps the file small.
    void paint_cells(const Matrix<double>& values, double left) {
        std::map<int, std::string> outlines;
        std::array<std::string, 2> minus_signs;  // on light cells and on dark ones
        for (std::size_t i = 0; i < values.rows(); ++i) {
            for (std::size_t j = 0; j < values.cols(); ++j) {
                const double share = std::min(1.0, std::abs(values(i, j)) / scale_end_);
                const int shade =
                    static_cast<int>(std::ceil((map_.square_root ? std::sqrt(share) : share) * shade_count));
                if (shade == 0) continue;
                const Point at{left + offset(j), corner_.y + offset(i)};
                outlines[values(i, j) < 0 ? -shade : shade] += box(at, cell_, cell_);
                if (values(i, j) > 0) continue;
                minus_signs[shade > shade_count / 2 ? 1 : 0] +=
                    box({at.x + cell_ / 2 - 2.5, at.y + cell_ / 2 - 0.5}, 5, 1);
            }
        }
        for (const auto& [shade, outline] : outlines) canvas_.shape(outline, shade_colour(shade));
        if (!minus_signs[0].empty()) canvas_.shape(minus_signs[0], "#555");
        if (!minus_signs[1].empty()) canvas_.shape(minus_signs[1], "#fff");
    }

    void paint_texts(const HeatMap::Block& block, double left) {
        const std::size_t columns = block.values.cols();
        for (std::size_t at = 0; at < block.texts.size(); ++at) {
            if (block.texts[at].empty()) continue;
            const bool on_dark = std::abs(block.values.values()[at]) > scale_end_ / 2;
            canvas_.text(
                {left + offset(at % columns) + cell_ / 2, corner_.y + offset(at / columns) + cell_ / 2},
                block.texts[at],
                {.anchor = Anchor::middle,
                 .size = std::min(font_, cell_ / 3),
                 .colour = on_dark ? "#fff" : ink});
        }
    }

    void paint_surround(const std::string& name, double left) {
        const Stroke parting{.colour = "#777", .width = 0.6};
        const double bottom = corner_.y + height_;
        if (!name.empty())
            canvas_.text({left + (block_step_ - block_gap) / 2, corner_.y - 10}, name,
                         {.anchor = Anchor::middle, .size = 12});
        for (std::size_t j = 0; j < map_.columns.size(); ++j) {
            const double x = left + offset(j);
            canvas_.text({x + cell_ / 2, bottom + 5}, map_.columns[j].text,
                         {.anchor = Anchor::end, .size = font_, .upward = true});
            if (j > 0 && map_.columns[j].group != map_.columns[j - 1].group)
                canvas_.line({{x, corner_.y}, {x, bottom}}, parting);
        }
        for (std::size_t i = 1; i < map_.rows.size(); ++i) {
            const double y = corner_.y + offset(i);
            if (map_.rows[i].group != map_.rows[i - 1].group)
                canvas_.line({{left, y}, {left + block_width_, y}}, parting);
        }
        canvas_.frame({left, corner_.y}, block_width_, height_);
    }

    /// Returns its right edge.
    double paint_scale(double left, double height) {
        constexpr double bar_width = 12;
        const double low = signed_ ? -scale_end_ : 0;
        const auto level = [&](double value) {
            return corner_.y + height * (scale_end_ - value) / (scale_end_ - low);
        };
        // Each shade runs to the bottom and the next covers it, which leaves no gaps.
        for (int shade = shade_count; shade > (signed_ ? -shade_count : 0); --shade) {
            const double share = static_cast<double>(shade) / shade_count;
            const double top = level(scale_end_ * share * (map_.square_root ? std::abs(share) : 1));
            canvas_.shape(box({left, top}, bar_width, corner_.y + height - top),
                          shade_colour(shade > 0 ? shade : shade - 1));
        }
        canvas_.frame({left, corner_.y}, bar_width, height);
        double right = left;
        for (const Axis::Tick& tick : round_ticks(low, scale_end_)) {
            canvas_.line({{left + bar_width, level(tick.value)}, {left + bar_width + 3, level(tick.value)}});
            canvas_.text({left + bar_width + 5, level(tick.value)}, tick.text);
            right = std::max(right, left + bar_width + 5 + text_width(tick.text));
        }
        canvas_.text({right + 10, corner_.y + height / 2}, map_.scale_title,
                     {.anchor = Anchor::middle, .size = 12, .upward = true});
        return right + 16;
    }

    const HeatMap& map_;
    Canvas canvas_;
    double scale_end_;
    bool signed_ = false;
    double cell_;
    double font_;
    double block_width_;
    double block_step_;
    double height_;
    Point corner_;
};

}  // namespace

std::string draw_heat_map(const HeatMap& map) {
    return HeatPainter(map).paint();
}

}  // namespace mdcbench::svg
