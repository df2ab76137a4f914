#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/learners/trees/class_tree.hpp"
#include "core/learners/trees/grove.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {

/// How the sums of a dimension's votes become probabilities.
enum class Votes {
    shares,    ///< a forest's: divided by their total
    log_odds,  ///< boosting's: softmax
};

/// Replaces one row's sums for one dimension by probabilities. No votes at all give equal ones.
void to_probabilities(std::span<double> sums, Votes votes);

/// Dimension j of y, numbered as its columns are.
[[nodiscard]] ClassLabels labels_of(const Targets& y, const ClassColumns& columns, std::size_t j);

/// Trained trees for every dimension.
class TreeEnsemble {
public:
    TreeEnsemble(Votes votes, ClassColumns columns, BinBorders borders, std::vector<Grove> groves);
    [[nodiscard]] static std::shared_ptr<const TreeEnsemble> load(ArchiveReader& archive, const Shape& shape,
                                                                  Votes votes);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] const ClassColumns& columns() const { return columns_; }
    /// n x L. If there are `filters`, one for each dimension, only the trees that they allow vote.
    [[nodiscard]] Matrix<double> probabilities(const Features& x,
                                               std::span<const Grove::Filter> filters = {}) const;
    /// L x d: each feature's share of the gain of the splits in the class's dimension.
    [[nodiscard]] Matrix<double> importances() const;

private:
    Votes votes_;
    ClassColumns columns_;
    BinBorders borders_;
    std::vector<Grove> groves_;
};

/// Trees, and probabilities for their training rows that do not rest on the row's own label.
struct HeldOutTrees {
    std::shared_ptr<const TreeEnsemble> trees;
    std::shared_ptr<const Matrix<double>> probabilities;  ///< n x L
};

/// trees->probabilities(x), computed once for all methods that share the trees and the rows.
[[nodiscard]] std::shared_ptr<const Matrix<double>> shared_probabilities(
    const std::shared_ptr<const TreeEnsemble>& trees, const Features& x, Context& context);

}  // namespace mdcbench
