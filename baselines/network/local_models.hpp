#pragma once

#include <map>
#include <vector>

#include "baselines/parts/joint_classes.hpp"
#include "core/learners/learner.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {

/// The probabilities of one dimension's classes, given the features and the classes of its parents.
struct LocalModel {
    std::size_t dimension = 0;
    DimensionSet parents;
    /// A classifier (a "part") for each combination of the classes that the parents have in training, the
    /// last counting fastest. It is null where no row has the combination, and then all classes are equally
    /// likely.
    Classifiers parts;

    [[nodiscard]] static LocalModel fit(const Features& x, const Targets& y, std::size_t dimension,
                                        const DimensionSet& parents, const Learner& learner,
                                        Context& context);
    [[nodiscard]] static LocalModel load(ArchiveReader& archive, std::size_t dimension, const Shape& shape,
                                         const ClassColumns& columns, const Learner& learner);
    void save(ArchiveWriter& archive) const;

    /// For each row, the K probabilities in each part, part after part.
    [[nodiscard]] Matrix<double> tables(const Features& x, const ClassColumns& columns,
                                        const Learner& learner) const;
};

/// The log-likelihoods of the training rows, by Learner::fit_for_stacking, under the local models of some
/// dimensions with these parents. `floors` names each dimension with the value that it has to beat, and one
/// that cannot is left out. That often shows after a few of the parts, which saves fitting the others.
[[nodiscard]] std::map<std::size_t, double> log_likelihoods_above(const std::map<std::size_t, double>& floors,
                                                                  const Features& x, const Targets& y,
                                                                  const DimensionSet& parents,
                                                                  const Learner& learner, Context& context);

}  // namespace mdcbench
