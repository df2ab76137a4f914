#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "baselines/multilabel/covariance_solver.hpp"
#include "baselines/parts/linear_method.hpp"

namespace mdcbench {

/// For n rows and l labels.
struct SlefOptions {
    std::optional<double> alpha;  ///< 1 / n by default
    std::optional<double> beta;   ///< 1 / (n l) by default
    double rho = 0.5;
    /// The l radii. If empty, each is rho times the L1 norm of the label's ridge weights at 1 / n.
    std::vector<double> radii;
    CovarianceStop stop;
};

/// Replaces each column of w by the nearest point whose L1 norm is at most the column's radius.
void project_on_l1_balls(Matrix<double>& w, std::span<const double> radii);

struct SlefFit {
    LinearFit model;
    std::vector<double> radii;
    std::vector<double> objectives;  ///< see CovarianceFit
};

/// Label-dependent feature selection. This is a RECONSTRUCTION from the first two pages of Qiao,
/// Zhang, Sun and Liu (2017), which stop before the model. It minimises |Xc W - Yc|^2 / n under the
/// penalties of covariance_solver.hpp, with each label's weights in an L1 ball of their own.
/// indicators: n x l, each 0 or 1.
[[nodiscard]] SlefFit fit_slef_ml(const Features& x, const Matrix<double>& indicators,
                                  const SlefOptions& options, Context& context);

[[nodiscard]] std::unique_ptr<const Method> make_slef_ml(const SlefOptions& options = {});

}  // namespace mdcbench
