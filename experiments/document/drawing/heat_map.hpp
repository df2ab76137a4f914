#pragma once

#include <string>
#include <vector>

#include "mdcbench/matrix.hpp"

namespace mdcbench::svg {

struct HeatLabel {
    std::string text;
    std::size_t group = 0;  ///< a line parts neighbours of different groups
};

/// Matrices side by side, on one colour scale. Darker is larger in size, so it reads in grey too;
/// a negative cell has another hue and a minus sign.
struct HeatMap {
    struct Block {
        std::string name;
        Matrix<double> values;           ///< rows x columns
        std::vector<std::string> texts;  ///< a few characters for each cell, row after row; may be empty
    };

    std::string title;
    std::vector<HeatLabel> rows;
    std::vector<HeatLabel> columns;  ///< of each block
    std::vector<Block> blocks;
    std::string scale_title;
    double scale_end = 0;  ///< the least size that the scale must reach
    /// Shades by the square root, so that one large value leaves the others visible.
    bool square_root = false;
};

[[nodiscard]] std::string draw_heat_map(const HeatMap& map);

}  // namespace mdcbench::svg
