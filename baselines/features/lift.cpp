// Label-specific features (Zhang and Wu, 2015): each dimension is learned from a row's distances to its
// centres. It is published for labels; more than two classes are treated alike.

#include <algorithm>
#include <cmath>

#include "baselines/parts/joint_classifier.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/k_means.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/random.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "mdcbench/features.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {
namespace {

struct LiftOptions {
    double ratio = 0.1;
    SharedLearner learner;
};

/// Centres by k-means among the rows of each class of dimension j, class after class. Each class gets
/// ceil(ratio * the rows of the rarest class); a lone class gets none.
Features class_centres(const Features& x, const Targets& y, std::size_t j, double ratio, Random& random) {
    std::vector<std::vector<std::size_t>> rows(y.class_counts()[j]);
    for (std::size_t i = 0; i < y.rows(); ++i) rows[y(i, j)].push_back(i);
    std::erase(rows, std::vector<std::size_t>());
    if (rows.size() == 1) return Features(Matrix<double>(0, x.cols()));

    std::size_t rarest = y.rows();
    for (const std::vector<std::size_t>& own : rows) rarest = std::min(rarest, own.size());
    constexpr double round_off = 1 - 1e-12;  // 0.1 * 30 is a little above 3
    const auto each = static_cast<std::size_t>(std::ceil(round_off * ratio * static_cast<double>(rarest)));
    std::vector<double> values;
    for (const std::vector<std::size_t>& own : rows) {
        const Matrix<double> centres = k_means(x.select_rows(own), each, random);
        extend(values, centres.values());
    }
    return Features(Matrix<double>::from_values(rows.size() * each, x.cols(), std::move(values)));
}

Features distances_to(const Features& centres, const Features& x) {
    Matrix<double> distances = squared_distances(x, centres);
    for (double& value : distances.values()) value = std::sqrt(finite_or_throw(value));
    return Features(std::move(distances));
}

struct FittedLift {
    Shape shape;
    SharedLearner learner;
    std::vector<Features> centres;  ///< of each dimension
    JointClassifiers classifiers;

    static FittedLift fit(const Features& x, const Targets& y, const LiftOptions& options, Context& context) {
        const std::size_t q = y.dimensions();
        require_memory(options.ratio * static_cast<double>(x.rows() * sizeof(double)) *
                           static_cast<double>(3 * x.rows() + x.cols()),
                       "LIFT on " + std::to_string(x.rows()) + " rows");
        FittedLift fitted{Shape::of(x, y), options.learner, std::vector<Features>(q), JointClassifiers(q)};
        parallel_for(q, [&](std::size_t j) {
            Random random(derive_seed(context.seed(), j));
            fitted.centres[j] = class_centres(x, y, j, options.ratio, random);
            fitted.classifiers[j] = learn_joint(*options.learner, distances_to(fitted.centres[j], x), y,
                                                {plain_labels(y, j)}, context)
                                        .front();
        });
        return fitted;
    }

    static FittedLift load(ArchiveReader& archive, const Shape& shape, const LiftOptions& options) {
        FittedLift fitted{shape, options.learner};
        for (std::size_t j = 0; j < shape.dimensions(); ++j) {
            fitted.centres.push_back(archive.read_features());
            ArchiveReader::require(fitted.centres.back().cols() == shape.features, "the centres");
        }
        for (const Features& centres : fitted.centres)
            fitted.classifiers.push_back(
                load_joint(archive, *options.learner, shape, centres.rows(), fitted.classifiers));
        require_partition(fitted.classifiers, shape);
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        for (const Features& own : centres) archive.write_features(own);
        save_each(archive, classifiers);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        Prediction prediction = blank_prediction(x.rows(), shape, learner->traits().scores);
        parallel_for(centres.size(), [&](std::size_t j) {
            const Matrix<double> scores = classifiers[j].classifier->scores(distances_to(centres[j], x), {});
            classifiers[j].decode_all(scores, shape, prediction);
        });
        return prediction;
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary = "Predicts each dimension by " + learner->traits().description +
                           " from the distances to centres of its classes; every feature counts alike."};
    }
};

}  // namespace

MethodEntry lift_entry() {
    return {
        .name = "LIFT",
        .help = "Label-specific features: each label is learned from the distances to centres of its own.",
        .note = "built as it is generally described, and not checked against its paper or its program",
        .build = [](ParameterBinder& bind) {
            LiftOptions options;
            bind.reduce_text();
            bind.number("ratio", options.ratio, Range::share(),
                        "centres of each class, per row of the rarest class");
            bind.prefer("learner", std::string("svm"));
            bind.prefer("learner.kernel", std::string("linear"));
            options.learner = bind_learner(bind);
            bind.scores(options.learner->traits().scores);
            return method_of<FittedLift>(options);
        }};
}

}  // namespace mdcbench
