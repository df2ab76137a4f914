#pragma once

#include <vector>

#include "baselines/parts/linear_method.hpp"
#include "baselines/parts/regression_design.hpp"

namespace mdcbench {

/// The regression that ML_LS and SLEF_ML start from: labels as -1 and +1 on the features, both
/// centred, which amounts to an intercept without a penalty.
struct CentredProblem {
    RegressionDesign design;  ///< Xc
    Matrix<double> labels;    ///< Yc; a constant label's column is exactly 0
    std::vector<double> label_means;

    /// indicators: n x l, each 0 or 1.
    CentredProblem(const Features& x, Matrix<double> indicators);

    /// The model on the raw features that has these weights.
    [[nodiscard]] LinearFit with_weights(Matrix<double> weights) const;
};

}  // namespace mdcbench
