#include "core/learners/smooth/link.hpp"

#include <array>
#include <cmath>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/log_linear.hpp"

namespace mdcbench {

Link Link::fit(const Matrix<double>& values, std::span<const ClassId> labels,
               std::span<const double> evidence, std::span<const double> row_weights) {
    std::vector<double> log_shares(values.cols(), 1);
    for (std::size_t i = 0; i < labels.size(); ++i)
        log_shares[labels[i]] += row_weights.empty() ? 1 : row_weights[i];
    for (double& share : log_shares) share = std::log(share);
    std::vector terms{values, Matrix<double>(values.rows(), values.cols())};
    add_to_rows(terms[1], 1, log_shares);
    const std::array<WeightPrior, 2> priors{{{4, 0.02, 100}, {0, 1, 1}}};
    const std::vector<double> weights = fit_log_linear(terms, labels, evidence, priors);
    for (double& share : log_shares) share *= weights[1];
    return {weights[0], std::move(log_shares)};
}

}  // namespace mdcbench
