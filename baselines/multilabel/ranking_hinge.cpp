#include "baselines/multilabel/ranking_hinge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mdcbench {
namespace {

constexpr double hinge_width = 0.5;

/// std::clamp(value, 0, 1) without the branches, which the pairs of a row would take at random.
double unit_clamp(double value) {
    const auto positive_part = [](double v) { return (v + std::abs(v)) / 2; };
    return 1 - positive_part(1 - positive_part(value));
}

/// One row's loss. It writes the row's gradient into `slopes`, which hold zeros; `rivals` is scratch.
double row_hinge(std::span<const std::uint32_t> relevant, std::span<const std::uint32_t> others,
                 std::span<const double> s, std::span<double> slopes, std::span<std::uint32_t> rivals) {
    if (relevant.empty() || others.empty()) return 0;
    // Near the optimum most labels clear the margin of every relevant one, and add nothing.
    double lowest = s[relevant.front()];
    for (const std::uint32_t j : relevant) lowest = std::min(lowest, s[j]);
    std::size_t count = 0;
    for (const std::uint32_t k : others) {
        rivals[count] = k;
        count += s[k] > lowest - 1 ? 1U : 0U;
    }
    const double weight = 1 / static_cast<double>(relevant.size() * others.size());
    double sum = 0;
    for (const std::uint32_t j : relevant) {
        const double margin = 1 - s[j];
        double pull = 0;
        for (const std::uint32_t k : rivals.first(count)) {
            const double z = margin + s[k];
            const double slope = unit_clamp(z / hinge_width);
            sum += slope * (z - hinge_width / 2 * slope);
            slopes[k] += weight * slope;
            pull += slope;
        }
        slopes[j] = -weight * pull;
    }
    return weight * sum;
}

}  // namespace

RankingHinge::RankingHinge(const Matrix<double>& indicators)
    : labels_(indicators.rows(), indicators.cols()), relevant_(indicators.rows()) {
    for (std::size_t i = 0; i < labels_.rows(); ++i) {
        const std::span<std::uint32_t> row = labels_.row(i);
        std::iota(row.begin(), row.end(), 0U);
        const auto others = std::stable_partition(row.begin(), row.end(),
                                                  [&](std::uint32_t j) { return indicators(i, j) != 0; });
        relevant_[i] = static_cast<std::size_t>(others - row.begin());
    }
}

ValueAndGradient RankingHinge::operator()(const Matrix<double>& scores) const {
    ValueAndGradient loss{0, Matrix<double>(scores.rows(), scores.cols())};
    std::vector<std::uint32_t> rivals(scores.cols());
    for (std::size_t i = 0; i < scores.rows(); ++i) {
        loss.value += row_hinge(labels_.row(i).first(relevant_[i]), labels_.row(i).subspan(relevant_[i]),
                                scores.row(i), loss.gradient.row(i), rivals);
    }
    return loss;
}

}  // namespace mdcbench
