#include <stdexcept>

#include "core/metrics/metric.hpp"
#include "mdcbench/metrics.hpp"

namespace mdcbench {
namespace {

/// The share of rows with at most `allowed` wrong dimensions.
double share_of_rows_within(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted,
                            std::size_t allowed) {
    require_same_shape(truth, predicted);
    std::size_t rows = 0;
    for (std::size_t i = 0; i < truth.rows(); ++i) {
        std::size_t wrong = 0;
        for (std::size_t j = 0; j < truth.cols(); ++j) wrong += truth(i, j) != predicted(i, j) ? 1U : 0U;
        if (wrong <= allowed) ++rows;
    }
    return static_cast<double>(rows) / static_cast<double>(truth.rows());
}

}  // namespace

void require_same_shape(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    if (truth.empty()) throw std::invalid_argument("there are no classes to score");
    if (truth.rows() != predicted.rows() || truth.cols() != predicted.cols()) {
        throw std::invalid_argument("the true and the predicted classes differ in shape");
    }
}

double hamming_score(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    require_same_shape(truth, predicted);
    const std::size_t cells = truth.values().size();
    std::size_t right = 0;
    for (std::size_t at = 0; at < cells; ++at)
        right += truth.values()[at] == predicted.values()[at] ? 1U : 0U;
    return static_cast<double>(right) / static_cast<double>(cells);
}

double exact_match(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return share_of_rows_within(truth, predicted, 0);
}

double sub_exact_match(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return share_of_rows_within(truth, predicted, 1);
}

std::vector<double> dimension_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    require_same_shape(truth, predicted);
    std::vector<double> accuracy(truth.cols());
    for (std::size_t i = 0; i < truth.rows(); ++i) {
        for (std::size_t j = 0; j < truth.cols(); ++j) accuracy[j] += truth(i, j) == predicted(i, j) ? 1 : 0;
    }
    for (double& right : accuracy) right /= static_cast<double>(truth.rows());
    return accuracy;
}

}  // namespace mdcbench
