// Predicts each dimension's most frequent class among the k nearest training rows.

#include <algorithm>

#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/sfam/entries.hpp"
#include "core/sfam/training_rows.hpp"

namespace mdcbench {
namespace {

struct FittedKnn {
    NeighbourOptions options;
    TrainingRows training;
    ClassColumns columns{training.y};
    std::size_t k = std::min(options.k, training.y.rows());

    static FittedKnn fit(const Features& x, const Targets& y, const NeighbourOptions& options,
                         Context& context) {
        return {options, {shared_index(x, options.approximate, context), y}};
    }

    static FittedKnn load(ArchiveReader& archive, const Shape& shape, const NeighbourOptions& options) {
        return {options, TrainingRows::load(archive, shape)};
    }

    void save(ArchiveWriter& archive) const { training.save(archive); }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        Matrix<double> shares =
            neighbour_counts(*query_neighbours(training.index, x, k, context), training.y, columns);
        for (double& share : shares.values()) share /= static_cast<double>(k);
        return columns.decode(shares, ScoreKind::share);
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary = "Predicts each dimension's most frequent class among the " + std::to_string(k) +
                           " nearest of its " + std::to_string(training.y.rows()) +
                           " training rows; every feature counts alike."};
    }
};

}  // namespace

MethodEntry knn_entry() {
    return {.name = "KNN",
            .help = "The most frequent class of each dimension among the nearest training rows.",
            .scores = ScoreKind::share,
            .splits_by_target = true,
            .build = [](ParameterBinder& bind) {
                NeighbourOptions options;
                bind.integer("k", options.k, Range::at_least(1), "nearest training rows that vote");
                bind.tune_over({"8", "4", "16"});
                bind_search(bind, options.approximate);
                return method_of<FittedKnn>(options, options.approximate ? 0 : options.k);
            }};
}

}  // namespace mdcbench
