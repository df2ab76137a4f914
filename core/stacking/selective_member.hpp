#pragma once

#include <optional>

#include "core/sfam/selective_model.hpp"
#include "core/stacking/pool.hpp"

namespace mdcbench {

/// A value that is not given is chosen on the training rows.
struct SfamPlusOptions {
    std::optional<double> lambda;
    std::optional<double> tree_weight;
};

/// The member of SFAM+ that stands beside the trees: SFAM's selective model, with its sigmoids normalised in
/// each dimension.
///
/// Lambda goes down 4, 2, 1, 1/2 for as long as that lowers the loss of the pool with the trees, over
/// cross_fit's inner folds. Last, unless lambda is given, a ridge of lambda / 16 on the features is tried
/// beside the same lasso. The blocks are not refitted for the inner folds, so no row's values should rest on
/// its own label.
struct SelectiveMember {
    SelectiveModel model;
    double lambda = 1;
    double feature_scale = 1;  ///< multiplies the features, which divides their ridge by its square

    struct Pooled;
    /// trees: the other member's n x L out-of-fold probabilities, or empty.
    [[nodiscard]] static Pooled fit(const Features& x, std::span<const Matrix<double>> blocks,
                                    const Matrix<double>& trees, const Targets& y,
                                    const SfamPlusOptions& options, Context& context);
    [[nodiscard]] static SelectiveMember load(ArchiveReader& archive, const Shape& shape, std::size_t blocks);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] Explanation explain(std::span<const std::string> block_names) const;
    /// n x L.
    [[nodiscard]] Matrix<double> probabilities(const Features& x,
                                               std::span<const Matrix<double>> blocks) const;
};

struct SelectiveMember::Pooled {
    SelectiveMember member;
    Pool pool;                   ///< of this member and, if there are any, the trees
    Matrix<double> out_of_fold;  ///< the pool's n x L probabilities, from the inner folds
};

}  // namespace mdcbench
