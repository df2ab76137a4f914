#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/learners/learner.hpp"
#include "core/table/class_columns.hpp"

// Learners that fit every dimension of y at once, since those can share bins, a factorisation or a layer.
namespace mdcbench {

/// The fitted model of such a learner, for all dimensions. It is immutable. L counts the classes of all
/// dimensions that the training rows have.
class TargetsFit {
public:
    explicit TargetsFit(ClassColumns columns) : columns_(std::move(columns)) {}
    virtual ~TargetsFit() = default;

    [[nodiscard]] const ClassColumns& columns() const { return columns_; }
    /// n x L.
    [[nodiscard]] virtual Matrix<double> probabilities(const Features& x) const = 0;
    /// Dimension j's columns of that.
    [[nodiscard]] virtual Matrix<double> probabilities_of(std::size_t j, const Features& x) const;
    /// Each feature's share in dimension j's decisions; empty if that cannot be told.
    [[nodiscard]] virtual std::span<const float> importances_of(std::size_t /*j*/) const { return {}; }
    virtual void save(ArchiveWriter& archive) const = 0;

protected:
    /// The probabilities that `of_some` gives for a few hundred rows at a time.
    [[nodiscard]] Matrix<double> by_chunks(
        const Features& x, const std::function<Matrix<double>(const Features&)>& of_some) const;

private:
    ClassColumns columns_;
};

/// A fit with out-of-fold probabilities: each training row is predicted by a model that did not see it.
template <typename Fit>
struct WithOutOfFold {
    std::shared_ptr<const Fit> fit;
    std::shared_ptr<const Matrix<double>> probabilities;  ///< n x L, or null
};

/// What out-of-fold probabilities cost beyond the fit itself.
enum class OutOfFoldCost {
    cross_fitting,              ///< they take further fits
    free_for_independent_rows,  ///< free where out_of_bag_serves
    free,
};

/// Whether a forest's out-of-bag predictions are out-of-fold ones: the rows are independent, and unweighted.
[[nodiscard]] bool out_of_bag_serves(const Targets& y);

/// All that make_targets_learner needs to know of a learner.
struct TargetsRecipe {
    std::string description;  ///< see LearnerTraits
    InputWeights weights = InputWeights::none;
    OutOfFoldCost out_of_fold = OutOfFoldCost::free;
    /// The flag asks for out-of-fold probabilities.
    std::function<WithOutOfFold<TargetsFit>(const Features&, const Targets&, bool, Context&)> fit;
    std::function<std::shared_ptr<const TargetsFit>(ArchiveReader&, const Shape&)> load;
};

/// Tasks with the same rows and columns become one fit. The scores are probabilities.
[[nodiscard]] SharedLearner make_targets_learner(TargetsRecipe recipe);

/// A classifier of such a learner for each dimension of `fit`, which was made on data of this shape.
[[nodiscard]] Classifiers classifiers_of(const std::shared_ptr<const TargetsFit>& fit, const Shape& shape);

}  // namespace mdcbench
