// ML-kNN (Zhang and Zhou, 2007). For each label it counts how many of a row's k nearest training rows have
// it, and applies Bayes' rule to that count c:
//     P(on | c) is proportional to (s + n1) (s + h1[c]) / (s (k + 1) + n1),
// where n1 training rows have the label, h1[c] of those have the count c among their own neighbours, and s
// smooths. A target with more classes treats each as a label, and divides by the sum of their posteriors.

#include <algorithm>
#include <numeric>

#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/sfam/entries.hpp"
#include "core/sfam/training_rows.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {
namespace {

struct MlKnnOptions {
    NeighbourOptions search{.k = 10};
    double smoothing = 1;
};

/// For each count, the smoothed share of all rows that have it and are among those in `rows_by_count`, up to
/// a constant factor.
std::vector<double> prior_times_likelihood(std::span<const double> rows_by_count, double smoothing) {
    const double rows = std::accumulate(rows_by_count.begin(), rows_by_count.end(), 0.0);
    const double total = smoothing * static_cast<double>(rows_by_count.size()) + rows;
    return mapped(rows_by_count,
                  [&](double count) { return (smoothing + rows) / total * (smoothing + count); });
}

/// L x (k + 1): the probability that a row has a class, given how many of its neighbours have it.
Matrix<double> posteriors_by_count(const NeighbourLists& neighbours, const Targets& y, double smoothing) {
    const ClassColumns columns(y);
    const Matrix<double> counts = neighbour_counts(neighbours, y, columns);
    Matrix<double> posteriors(columns.size(), neighbours.cols() + 1);
    for (std::size_t c = 0; c < columns.size(); ++c) {
        const auto [j, class_id] = columns.classes()[c];
        std::vector<double> with(posteriors.cols());
        std::vector<double> without(posteriors.cols());
        for (std::size_t i = 0; i < y.rows(); ++i)
            ++(y(i, j) == class_id ? with : without)[static_cast<std::size_t>(counts(i, c))];
        std::ranges::transform(prior_times_likelihood(with, smoothing),
                               prior_times_likelihood(without, smoothing), posteriors.row(c).begin(),
                               [](double on, double off) { return on / (on + off); });
    }
    return posteriors;
}

struct FittedMlKnn {
    TrainingRows training;
    Matrix<double> posteriors;
    ClassColumns columns{training.y};

    static FittedMlKnn fit(const Features& x, const Targets& y, const MlKnnOptions& options,
                           Context& context) {
        const NeighbourIndex index = shared_index(x, options.search.approximate, context);
        const auto neighbours = training_neighbours(index, options.search.k, context);
        return {{index, y}, posteriors_by_count(*neighbours, y, options.smoothing)};
    }

    static FittedMlKnn load(ArchiveReader& archive, const Shape& shape, const MlKnnOptions& /*options*/) {
        FittedMlKnn fitted{TrainingRows::load(archive, shape), archive.read_matrix<double>()};
        ArchiveReader::require(
            fitted.posteriors.rows() == fitted.columns.size() && fitted.posteriors.cols() > 0,
            "the posteriors of ML-kNN");
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        training.save(archive);
        archive.write_matrix(posteriors);
    }

    /// Below the parameter k if a training row has fewer others.
    [[nodiscard]] std::size_t k() const { return posteriors.cols() - 1; }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        Matrix<double> scores =
            neighbour_counts(*query_neighbours(training.index, x, k(), context), training.y, columns);
        for (std::size_t i = 0; i < scores.rows(); ++i) {
            for (std::size_t c = 0; c < scores.cols(); ++c)
                scores(i, c) = posteriors(c, static_cast<std::size_t>(scores(i, c)));
        }
        return columns.decode(columns.normalised(std::move(scores)), ScoreKind::probability);
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary = "Judges each class by Bayes' rule from how many of the " + std::to_string(k()) +
                           " nearest of its " + std::to_string(training.y.rows()) +
                           " training rows have it; every feature counts alike."};
    }
};

std::unique_ptr<const Method> build_ml_knn(ParameterBinder& bind) {
    MlKnnOptions options;
    bind.integer("k", options.search.k, Range::at_least(1), "nearest training rows that are counted");
    bind.tune_over({"10", "5", "20"});
    bind.number("smoothing", options.smoothing, Range::between(1e-9, 1e9),
                "added to every count of rows; 1 is Laplace's rule");
    bind_search(bind, options.search.approximate);
    return method_of<FittedMlKnn>(options, options.search.approximate ? 0 : options.search.k);
}

}  // namespace

MethodEntry ml_knn_entry() {
    return {.name = "ML-kNN",
            .help = "Bayes' rule on how many of the nearest training rows have each label.",
            .scores = ScoreKind::probability,
            .splits_by_target = true,
            .build = build_ml_knn};
}

}  // namespace mdcbench
