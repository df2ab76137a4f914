#include "core/learners/smooth/linear_odds.hpp"

#include <algorithm>

#include "core/numeric/vectors.hpp"

namespace mdcbench {

std::shared_ptr<const TargetsFit> LinearOdds::load(ArchiveReader& archive, const Shape& shape) {
    ClassColumns columns = ClassColumns::load(archive, shape);
    Matrix<float> weights = archive.read_matrix<float>();
    ArchiveReader::require(weights.rows() == shape.features + 1 && weights.cols() == columns.size() &&
                               std::ranges::all_of(weights.values(), is_moderate<float>),
                           "the weights of a linear model");
    return std::make_shared<LinearOdds>(std::move(columns), std::move(weights));
}

void LinearOdds::save(ArchiveWriter& archive) const {
    columns().save(archive);
    archive.write_matrix(weights_);
}

void LinearOdds::add_odds(const Features& x, std::size_t i, std::span<double> sums) const {
    constexpr double largest = 1e200;  // keeps the sums finite
    const auto add = [&](std::size_t j, double given) {
        const double value = std::clamp(given, -largest, largest);
        for (std::size_t c = 0; c < sums.size(); ++c) sums[c] += value * weights_(j, c);
    };
    x.for_each_nonzero(i, add);
    add(x.cols(), 1);
}

Matrix<double> LinearOdds::probabilities(const Features& x) const {
    return by_chunks(x, [&](const Features& some) {
        Matrix<double> values(some.rows(), weights_.cols());
        for (std::size_t i = 0; i < some.rows(); ++i) add_odds(some, i, values.row(i));
        return columns().softmax(std::move(values));
    });
}

}  // namespace mdcbench
