#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/sfam/selective_model.hpp"
#include "core/support/parameters/binder.hpp"

namespace mdcbench {

/// A value that is not given is chosen on the training rows.
struct BlendOptions {
    std::optional<double> lambda;
    std::optional<double> tree_weight;
};

void bind_blend(ParameterBinder& bind, BlendOptions& options);

struct BlendChoice {
    double lambda = 1;
    double feature_scale = 1;  ///< multiplies the features, which divides their ridge by its square
    double tree_weight = 0;
};

/// Augmented blocks for some rows.
struct AugmentedBlocks {
    std::vector<Matrix<double>> blocks;  ///< each n x L
    std::vector<std::size_t> of_trees;   ///< which of them come from tree augmenters
};

/// The probabilities of SFAM+: (1 - w) times the selective model's, normalised in each dimension,
/// plus w times the mean of the tree blocks'. Without a tree block w is 0.
///
/// Lambda and w minimise, over cross_fit's inner folds of the training rows,
///     -sum_i mean_j log(p_ij + 0.001) - 2 log(w (1 - w)),
/// where p_ij is the probability of row i's class in dimension j. The last term keeps w near 1/2 when
/// there are few rows. Lambda goes down 4, 2, 1, 1/2 for as long as that helps, and w by steps of 0.05.
/// Last, unless lambda is given, a ridge of lambda / 16 on the features is tried beside the same lasso.
/// The blocks are not refitted for the inner folds, so no row's values should rest on its own label.
class Blend {
public:
    /// Leaves the n x L probabilities that the inner folds gave the training rows in `held_out`.
    [[nodiscard]] static Blend fit(const Features& x, const AugmentedBlocks& augmented, const Targets& y,
                                   const BlendOptions& options, Context& context, Matrix<double>& held_out);
    [[nodiscard]] static Blend load(ArchiveReader& archive, const Shape& shape, std::size_t blocks);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] const ClassColumns& columns() const { return selective_.columns(); }
    [[nodiscard]] const BlendChoice& choice() const { return choice_; }
    /// The selective model's weights.
    [[nodiscard]] Explanation explain(std::span<const std::string> block_names) const;
    /// n x L.
    [[nodiscard]] Matrix<double> probabilities(const Features& x, const AugmentedBlocks& augmented) const;

private:
    Blend(SelectiveModel selective, const BlendChoice& choice);

    SelectiveModel selective_;
    BlendChoice choice_;
};

}  // namespace mdcbench
