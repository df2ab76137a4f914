#include "core/learners/smooth/link.hpp"

#include <array>
#include <cmath>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/log_linear.hpp"

namespace mdcbench {

Link Link::fit(const Matrix<double>& values, std::span<const ClassId> labels,
               std::span<const double> evidence, std::span<const double> row_weights, double usual_slope) {
    std::vector<double> log_shares(values.cols(), 1);
    for (std::size_t i = 0; i < labels.size(); ++i)
        log_shares[labels[i]] += row_weights.empty() ? 1 : row_weights[i];
    for (double& share : log_shares) share = std::log(share);
    std::vector terms{values, Matrix<double>(values.rows(), values.cols())};
    add_to_rows(terms[1], 1, log_shares);
    const std::array<WeightPrior, 2> priors{{{usual_slope, 0.02, 100}, {0, 1, 1}}};
    const std::vector<double> weights = fit_log_linear(terms, labels, evidence, priors);
    for (double& share : log_shares) share *= weights[1];
    return {weights[0], std::move(log_shares)};
}

void Link::apply(Matrix<double>& values) const {
    scale(values, slope);
    add_to_rows(values, 1, offsets);
}

void Link::apply_to_weights(Matrix<float>& weights, std::size_t first) const {
    for (std::size_t j = 0; j < weights.rows(); ++j) {
        const std::span<float> own = weights.row(j).subspan(first, offsets.size());
        for (std::size_t k = 0; k < own.size(); ++k)
            own[k] = static_cast<float>(slope * own[k] + (j + 1 == weights.rows() ? offsets[k] : 0));
    }
}

}  // namespace mdcbench
