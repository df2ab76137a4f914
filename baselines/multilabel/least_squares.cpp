#include "baselines/multilabel/least_squares.hpp"

#include "core/numeric/linear_algebra.hpp"

namespace mdcbench {

CentredProblem::CentredProblem(const Features& x, Matrix<double> indicators)
    : design(x, {.centred = true}), labels(std::move(indicators)) {
    for (double& label : labels.values()) label = 2 * label - 1;
    label_means = column_sums(labels);
    for (double& mean : label_means) mean /= static_cast<double>(x.rows());
    add_to_rows(labels, -1, label_means);
}

LinearFit CentredProblem::with_weights(Matrix<double> weights) const {
    std::vector<double> biases = design.biases(weights);
    for (std::size_t j = 0; j < biases.size(); ++j) biases[j] += label_means[j];
    return {std::move(weights), std::move(biases)};
}

}  // namespace mdcbench
