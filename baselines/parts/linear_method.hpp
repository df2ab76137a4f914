#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// The l scores of a row x are x weights + biases.
struct LinearFit {
    Matrix<double> weights;       ///< d x l
    std::vector<double> biases;   ///< l
    Matrix<double> correlations;  ///< l x l, or empty if the method learns none
};

/// What the l outputs of a linear method stand for. Data that is not multi-label always gets one
/// output per class of the training rows, and each dimension predicts its best.
enum class Outputs {
    classes,        ///< multi-label data gets one output per class too
    labels,         ///< multi-label data gets one output per label, which is on where it scores above 0
    ranked_labels,  ///< as `labels`, but for a lone label, which has nothing to be ranked against
};

struct LinearRecipe {
    Outputs outputs = Outputs::classes;
    /// Gets the features and n x l indicators, 1 where a row has the output's class and else 0.
    std::function<LinearFit(const Features&, const Matrix<double>&, Context&)> fit;
    std::string summary;
    std::size_t neighbours = 0;  ///< see Method::neighbours
};

/// A label's score s is reported as s for its positive class and -s for the other, even if training
/// lacks one of the two, so that ranking metrics see what the method computed. The lacking class is
/// still never predicted.
[[nodiscard]] std::unique_ptr<const Method> make_linear_method(const LinearRecipe& recipe);

}  // namespace mdcbench
