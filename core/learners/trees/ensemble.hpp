#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/learners/all_targets.hpp"
#include "core/learners/early_stopping.hpp"
#include "core/learners/trees/class_tree.hpp"
#include "core/learners/trees/target_trees.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {

/// The most trees, or rounds of boosting, that a user may ask for.
inline constexpr double most_trees = 100000;

/// How the sums of a dimension's leaf values become probabilities.
enum class TreeOutput {
    shares,    ///< a forest's: divided by their total
    log_odds,  ///< boosting's: softmax
};

/// Replaces one row's sums for one dimension by probabilities. Shares that are all 0 give equal ones.
void to_probabilities(std::span<double> sums, TreeOutput output);

/// Dimension j of y, numbered as its columns are.
[[nodiscard]] ClassLabels labels_of(const Targets& y, const ClassColumns& columns, std::size_t j);

/// Trained trees: some for each dimension, or the same for all.
class TreeEnsemble final : public TargetsFit {
public:
    TreeEnsemble(TreeOutput output, ClassColumns columns, BinBorders borders,
                 std::vector<TargetTrees> targets);
    [[nodiscard]] static std::shared_ptr<const TreeEnsemble> load(ArchiveReader& archive, const Shape& shape,
                                                                  TreeOutput output,
                                                                  bool multi_target = false);
    void save(ArchiveWriter& archive) const override;

    [[nodiscard]] Matrix<double> probabilities(const Features& x) const override {
        return probabilities(x, {});
    }
    /// If there are `filters`, one for each set of trees, only the trees that they allow vote.
    [[nodiscard]] Matrix<double> probabilities(const Features& x,
                                               std::span<const TargetTrees::Filter> filters) const;
    [[nodiscard]] Matrix<double> probabilities_of(std::size_t j, const Features& x) const override;
    /// L x d: each feature's share of the gain of the splits in the class's dimension.
    [[nodiscard]] Matrix<double> importances() const;
    [[nodiscard]] std::span<const float> importances_of(std::size_t j) const override {
        return targets_[is_multi_target() ? 0 : j].importances();
    }

private:
    [[nodiscard]] bool is_multi_target() const { return targets_.size() < columns().dimensions(); }
    [[nodiscard]] Matrix<double> probabilities_of(std::size_t j, const BinnedFeatures& x,
                                                  const TargetTrees::Filter& filter) const;

    TreeOutput output_;
    BinBorders borders_;
    std::vector<TargetTrees> targets_;
};

using FittedTrees = WithOutOfFold<TreeEnsemble>;

/// The learner whose `grow` gives such trees, with out-of-fold probabilities if its flag is set.
[[nodiscard]] SharedLearner make_tree_learner(
    std::string description, TreeOutput output, OutOfFoldCost out_of_fold,
    std::function<FittedTrees(const Features&, const Targets&, bool, Context&)> grow);

struct ForestOptions {
    std::size_t trees = 200;              ///< in each forest
    std::size_t min_leaf = 3;             ///< the fewest rows in a leaf
    std::optional<double> feature_share;  ///< that a split tries
    bool multi_target = false;            ///< one forest for all dimensions, each tree on a bootstrap sample
    Impurity impurity = Impurity::gini;   ///< entropy is for such a forest alone
};

/// Declares a parameter for each of the options that applies to this kind of forest.
void bind_forest(ParameterBinder& bind, ForestOptions& options);

/// A random forest for each dimension, unless it is multi-target. A tree sees 63.2% of each
/// class's rows, as many distinct rows as a bootstrap sample has. The share is fixed per class so that
/// the trees that miss a row are not short of its class, which would give its label away.
/// Its out-of-fold probabilities are out-of-bag: from the trees that did not see the row. Those may have seen
/// the rest of its group, so rows with groups are cross-fitted. So are rows with weights, of which a tree
/// sees 63.2% of the copies. Both are shared work.
[[nodiscard]] FittedTrees fit_forest(const Features& x, const Targets& y, const ForestOptions& options,
                                     bool out_of_fold, Context& context);

struct BoostOptions {
    std::size_t rounds = 100;
    double rate = 0.05;
    std::size_t leaves = 15;
    std::size_t min_leaf = 20;  ///< the fewest rows in a leaf, or a tenth of all rows if that is less
    EarlyStopping stopping{.patience = 0};  ///< with 0, one model runs all rounds on all rows
};

/// Gradient boosting on the log loss of each dimension (see boosting.cpp). With early stopping, each
/// dimension stops in its own round, and the log-odds of its models are averaged. Without it, out-of-fold
/// probabilities are cross-fitted, and both they and the trees are shared work.
[[nodiscard]] FittedTrees fit_boosting(const Features& x, const Targets& y, const BoostOptions& options,
                                       bool out_of_fold, Context& context);

}  // namespace mdcbench
