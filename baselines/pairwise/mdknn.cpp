// MD-KNN (Jia and Zhang, 2020). Pairwise classifiers learn from the class counts among a row's k
// nearest training rows, and each dimension follows the pair that is right on most of those rows.

#include <algorithm>

#include "baselines/pairwise/pairs.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

struct FittedMdknn {
    PairwiseOptions options;
    TrainingRows training;
    PairSelector selector;
    ClassColumns columns{training.y};
    std::size_t k = std::min(options.k, training.y.rows() - 1);

    static FittedMdknn fit(const Features& x, const Targets& y, const PairwiseOptions& options,
                           Context& context) {
        const ClassColumns columns(y);
        require_memory_for_pairs(y, 2 * columns.size() / y.dimensions());
        const Matrix<double> counts =
            neighbour_counts(*training_neighbours(x, options.k, context), y, columns);
        const std::vector<DimensionSet> sets = all_pairs(y.dimensions());
        JointClassifiers pairs(sets.size());
        PairPredictions predictions(y.dimensions(), y.rows());
        parallel_for(sets.size(), [&](std::size_t p) {
            const Features inputs = counts_of_set(counts, sets[p], columns);
            pairs[p] = learn_pairs(*options.learner, inputs, y, {&sets[p], 1}, context, predictions).front();
        });
        return {options,
                {NeighbourIndex(x), y},
                {Shape::of(x, y), PairAccuracy(predictions, y), std::move(pairs)}};
    }

    static FittedMdknn load(ArchiveReader& archive, const Shape& shape, const PairwiseOptions& options) {
        const TrainingRows training = TrainingRows::load(archive, shape);
        const std::size_t rows = training.y.rows();
        const ClassColumns columns(training.y);
        const auto width = [&](const DimensionSet& pair) { return classes_of_set(pair, columns); };
        return {options,
                training,
                {shape, PairAccuracy::load(archive, rows, shape.dimensions()),
                 load_pairs(archive, *options.learner, shape, width)}};
    }

    void save(ArchiveWriter& archive) const {
        training.save(archive);
        selector.save(archive);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        const auto neighbours = query_neighbours(training.index, x, k, context);
        const Matrix<double> counts = neighbour_counts(*neighbours, training.y, columns);
        return selector.predict(*neighbours, options.learner->traits().scores, [&](std::size_t p) {
            return counts_of_set(counts, selector.pairs()[p].joint.dimensions, columns);
        });
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary = "Counts the classes among the " + std::to_string(k) + " nearest of its " +
                           std::to_string(training.y.rows()) +
                           " training rows, and follows the pairwise classifier of those counts that is "
                           "right on most of them; every feature counts alike."};
    }
};

}  // namespace

MethodEntry mdknn_entry() {
    return {.name = "MDKNN",
            .help = "Pairwise classifiers on the class counts of the nearest training rows.",
            .scores = ScoreKind::decision,
            .build = [](ParameterBinder& bind) {
                const PairwiseOptions options = bind_pairwise(bind);
                return method_of<FittedMdknn>(options, options.k);
            }};
}

}  // namespace mdcbench
