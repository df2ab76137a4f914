#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "mdcbench/augmenter.hpp"
#include "mdcbench/export.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

using Augmenters = std::vector<std::shared_ptr<const Augmenter>>;

struct NeighbourOptions {
    std::size_t k = 8;
    bool approximate = false;  ///< walk a graph, which is faster on very many rows and may miss a few
};

struct SvmOptions {
    double gamma = 1;  ///< the weight of the loss, LIBLINEAR's C
};

/// How many of the k nearest training rows have each class (Eq. 9 of the SFAM paper).
[[nodiscard]] MDCBENCH_API std::shared_ptr<const Augmenter> knn_count(const NeighbourOptions& options = {});
/// That count, plus up to 0.5 for how near those rows rank (Eq. 10).
[[nodiscard]] MDCBENCH_API std::shared_ptr<const Augmenter> knn_weighted(
    const NeighbourOptions& options = {});
/// The margins of one Crammer-Singer SVM per dimension (Eq. 11).
[[nodiscard]] MDCBENCH_API std::shared_ptr<const Augmenter> svm_margin(const SvmOptions& options = {});

enum class SfamSolver {
    newton,       ///< reaches the optimum, to a KKT residual of `tolerance`
    alternating,  ///< the paper's Algorithm 1, run for the given iterations
    authors,      ///< Algorithm 1, stopped where its authors' program stops it
};

struct SfamOptions {
    double lambda = 1;
    SfamSolver solver = SfamSolver::newton;
    double tolerance = 1e-3;             ///< newton
    std::size_t max_iterations = 2000;   ///< newton
    std::size_t outer_iterations = 20;   ///< alternating
    std::size_t inner_iterations = 500;  ///< alternating
};

/// Selective feature augmentation. For each class of each dimension, one against the rest, it minimises
///     sum_i logistic loss(theta.x_i + omega.u_i + b) + lambda (|theta|_2^2 + |omega|_1),
/// where u holds the augmenters' blocks, each column min-max scaled on the training rows.
/// The paper's SFAM is make_sfam({knn_count(), knn_weighted(), svm_margin()}).
[[nodiscard]] MDCBENCH_API std::unique_ptr<const Method> make_sfam(Augmenters augmenters,
                                                                   const SfamOptions& options = {});

}  // namespace mdcbench
