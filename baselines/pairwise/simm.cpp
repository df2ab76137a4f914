// Similarity-based MDC (Jia, Huang and Zhang, 2026). A row has two kinds of neighbours: in feature space,
// and, for each dimension, among the values that a classifier of that dimension gives. For each pair of
// dimensions, one classifier learns from the class counts of the first kind, one from those of the second,
// and a third from the values of those two. The third ones then decide as the pairs of MDKNN do.

#include <algorithm>
#include <array>
#include <cmath>

#include "baselines/pairwise/pairs.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// A classifier's values are its scores. With two classes the second score tells all, and is the only value.
std::size_t value_count(std::size_t classes) {
    return classes == 2 ? 1 : classes;
}

/// The values of each of the n x K `scores`, side by side.
Features values_of(std::span<const Matrix<double>> scores) {
    std::vector<double> values;
    std::size_t width = 0;
    for (const Matrix<double>& one : scores) width += value_count(one.cols());
    for (std::size_t i = 0; i < scores.front().rows(); ++i) {
        for (const Matrix<double>& one : scores) {
            for (const double value : one.row(i).last(value_count(one.cols())))
                values.push_back(std::isfinite(value) ? value : 0);
        }
    }
    return Features(Matrix<double>::from_values(scores.front().rows(), width, std::move(values)));
}

/// n x L class counts among the neighbours: in feature space, and among each dimension's values.
using CountViews = std::array<Matrix<double>, 2>;

struct SimmNeighbourhoods {
    TrainingRows training;
    JointClassifiers singles;
    std::vector<NeighbourIndex> values;  ///< of each of those on the training rows
    ClassColumns columns{training.y};

    /// among_values(j) gives the neighbours among the values of dimension j.
    [[nodiscard]] CountViews counts(const NeighbourLists& among_features,
                                    const std::function<NeighbourLists(std::size_t)>& among_values) const {
        CountViews views{neighbour_counts(among_features, training.y, columns),
                         Matrix<double>(among_features.rows(), columns.size())};
        parallel_for(singles.size(), [&](std::size_t j) {
            const NeighbourLists lists = among_values(j);
            for (std::size_t i = 0; i < lists.rows(); ++i) {
                for (const std::uint32_t n : lists.row(i))
                    views[1](i, columns.column(j, training.y(n, j))) += 1;
            }
        });
        return views;
    }
};

struct FittedSimm {
    PairwiseOptions options;
    SimmNeighbourhoods near;
    std::array<JointClassifiers, 2> by_view;  ///< a classifier for each pair
    PairSelector selector;
    std::size_t k = std::min(options.k, near.training.y.rows() - 1);

    static FittedSimm fit(const Features& x, const Targets& y, const PairwiseOptions& options,
                          Context& context) {
        const Learner& learner = *options.learner;
        const OutOfFoldFit singles = learner.fit_for_stacking(TaskBatch::of_each_target(x, y), context);
        SimmNeighbourhoods near{{NeighbourIndex(x), y},
                                with_joint_classes(plain_labels_of_each(y), singles.classifiers)};
        require_memory_for_pairs(y, 6 * near.columns.size() / y.dimensions());
        for (const Matrix<double>& scores : singles.scores) near.values.emplace_back(values_of({&scores, 1}));
        const CountViews views = near.counts(*training_neighbours(x, options.k, context), [&](std::size_t j) {
            return near.values[j].nearest_others(options.k);
        });

        const std::vector<DimensionSet> sets = all_pairs(y.dimensions());
        JointClassifiers pairs(sets.size());
        std::array by_view{pairs, pairs};
        PairPredictions predictions(y.dimensions(), y.rows());
        parallel_for(sets.size(), [&](std::size_t p) {
            const JointLabels labels = joint_labels(y, sets[p]);
            std::array<Matrix<double>, 2> scores;
            for (std::size_t view = 0; view < views.size(); ++view) {
                const Features counts = counts_of_set(views[view], sets[p], near.columns);
                OutOfFoldFit first = learner.fit_for_stacking(joint_batch(counts, y, {&labels, 1}), context);
                by_view[view][p] = {labels.classes, first.classifiers.front()};
                scores[view] = std::move(first.scores.front());
            }
            pairs[p] =
                learn_pairs(learner, values_of(scores), y, {&sets[p], 1}, context, predictions).front();
        });
        return {options,
                std::move(near),
                std::move(by_view),
                {Shape::of(x, y), PairAccuracy(predictions, y), std::move(pairs)}};
    }

    static FittedSimm load(ArchiveReader& archive, const Shape& shape, const PairwiseOptions& options) {
        const Learner& learner = *options.learner;
        SimmNeighbourhoods near{TrainingRows::load(archive, shape)};
        const std::size_t rows = near.training.y.rows();
        const auto values_from = [](const JointClassifier& one) {
            return value_count(one.classifier->classes().size());
        };
        for (std::size_t j = 0; j < shape.dimensions(); ++j)
            near.singles.push_back(load_joint(archive, learner, shape, shape.features, near.singles));
        for (const JointClassifier& single : near.singles) {
            const Features& values = near.values.emplace_back(archive.read_features()).rows();
            ArchiveReader::require(values.rows() == rows && values.cols() == values_from(single),
                                   "the training rows' values");
        }
        const auto counts = [&](const DimensionSet& pair) { return classes_of_set(pair, near.columns); };
        std::array by_view{load_pairs(archive, learner, shape, counts),
                           load_pairs(archive, learner, shape, counts)};
        std::size_t next = 0;
        const auto stacked = [&](const DimensionSet& /*pair*/) {
            const std::size_t p = next++;
            return values_from(by_view[0][p]) + values_from(by_view[1][p]);
        };
        PairSelector selector{shape, PairAccuracy::load(archive, rows, shape.dimensions()),
                              load_pairs(archive, learner, shape, stacked)};
        return {options, std::move(near), std::move(by_view), std::move(selector)};
    }

    void save(ArchiveWriter& archive) const {
        near.training.save(archive);
        save_each(archive, near.singles);
        for (const NeighbourIndex& values : near.values) archive.write_features(values.rows());
        for (const JointClassifiers& pairs : by_view) save_each(archive, pairs);
        selector.save(archive);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        const auto neighbours = query_neighbours(near.training.index, x, k, context);
        const CountViews views = near.counts(*neighbours, [&](std::size_t j) {
            const Matrix<double> scores = near.singles[j].classifier->scores(x, {});
            return near.values[j].nearest(values_of({&scores, 1}), k);
        });
        return selector.predict(*neighbours, options.learner->traits().scores, [&](std::size_t p) {
            const auto scores_of = [&](std::size_t view) {
                const JointClassifier& pair = by_view[view][p];
                return pair.classifier->scores(
                    counts_of_set(views[view], pair.joint.dimensions, near.columns), {});
            };
            return values_of(std::array{scores_of(0), scores_of(1)});
        });
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary =
                    "Counts the classes among the " + std::to_string(k) +
                    " training rows with the nearest features, and among those with the nearest "
                    "predictions, and follows the pairwise classifier of those counts that is right on "
                    "most of the former."};
    }
};

}  // namespace

MethodEntry simm_entry() {
    return {.name = "SIMM",
            .help = "Pairwise classifiers on the class counts of rows with similar features or predictions.",
            .build = [](ParameterBinder& bind) {
                bind.prefer("learner", std::string("lasso"));
                const PairwiseOptions options = bind_pairwise(bind);
                return method_of<FittedSimm>(options, options.k);
            }};
}

}  // namespace mdcbench
