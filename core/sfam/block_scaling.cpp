#include "core/sfam/block_scaling.hpp"

#include <algorithm>
#include <limits>

namespace mdcbench {

BlockScaling::BlockScaling(std::span<const Matrix<double>> training_blocks) {
    constexpr double least_range = 1e-9;
    for (const Matrix<double>& block : training_blocks) {
        std::vector<double> low(block.cols(), std::numeric_limits<double>::max());
        std::vector<double> high(block.cols(), std::numeric_limits<double>::lowest());
        for (std::size_t i = 0; i < block.rows(); ++i) {
            for (std::size_t c = 0; c < low.size(); ++c) {
                low[c] = std::min(low[c], block(i, c));
                high[c] = std::max(high[c], block(i, c));
            }
        }
        for (std::size_t c = 0; c < low.size(); ++c) {
            lowest_.push_back(low[c]);
            scale_.push_back(high[c] - low[c] > least_range ? 1 / (high[c] - low[c]) : 0);
        }
    }
}

BlockScaling BlockScaling::load(ArchiveReader& archive, std::size_t columns) {
    BlockScaling scaling;
    scaling.lowest_ = archive.read_vector<double>();
    scaling.scale_ = archive.read_vector<double>();
    ArchiveReader::require(scaling.lowest_.size() == columns && scaling.scale_.size() == columns,
                           "the scaling of the augmented features");
    return scaling;
}

void BlockScaling::save(ArchiveWriter& archive) const {
    archive.write_vector(lowest_);
    archive.write_vector(scale_);
}

Matrix<double> BlockScaling::apply(std::span<const Matrix<double>> blocks, std::size_t rows) const {
    Matrix<double> joined(rows, scale_.size());
    for (std::size_t i = 0; i < rows; ++i) {
        std::size_t first = 0;
        for (const Matrix<double>& block : blocks) {
            for (std::size_t c = 0; c < block.cols(); ++c) {
                joined(i, first + c) = (block(i, c) - lowest_[first + c]) * scale_[first + c];
            }
            first += block.cols();
        }
    }
    return joined;
}

}  // namespace mdcbench
