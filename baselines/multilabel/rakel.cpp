// RAkEL, random k-labelsets (Tsoumakas, Katakis and Vlahavas, 2011). Each member is a class powerset of a few
// targets. Overlapping members vote; of disjoint ones, each answers for its own targets.

#include "baselines/multilabel/rakel.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "baselines/parts/joint_classifier.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {
namespace {

struct RakelOptions {
    SharedLearner learner;
    std::size_t k = 3;
    bool disjoint = false;
    std::optional<std::size_t> members;  ///< twice the targets by default
};

/// The number of sets of k among q, or `limit` if that is less.
std::size_t count_of_sets(std::size_t q, std::size_t k, std::size_t limit) {
    std::size_t count = 1;
    for (std::size_t i = 1; i <= k && count < limit; ++i) count = count * (q - k + i) / i;
    return std::min(count, limit);
}

DimensionSet sorted_set(std::span<const std::size_t> labels) {
    DimensionSet set(labels.begin(), labels.end());
    std::ranges::sort(set);
    return set;
}

struct FittedRakel {
    static constexpr bool takes_weights = true;

    RakelOptions options;
    Shape shape;
    std::vector<ClassId> positive;  ///< see Targets
    JointClassifiers members;

    static FittedRakel fit(const Features& x, const Targets& y, const RakelOptions& options,
                           Context& context) {
        const std::size_t q = y.dimensions();
        Random random(context.seed());
        const std::vector<DimensionSet> sets =
            options.disjoint ? disjoint_label_sets(q, options.k, random)
                             : overlapping_label_sets(q, options.k, options.members.value_or(2 * q), random);
        return {options, Shape::of(x, y), y.positive(),
                learn_joint(*options.learner, x, y, joint_labels_of_each(y, sets), context)};
    }

    static FittedRakel load(ArchiveReader& archive, const Shape& shape, const RakelOptions& options) {
        FittedRakel fitted{options, shape, archive.read_vector<ClassId>()};
        JointClassifiers& members = fitted.members;
        for (std::size_t left = archive.read_count(); left > 0; --left)
            members.push_back(load_joint(archive, *options.learner, shape, shape.features, members));
        if (options.disjoint) require_partition(members, shape);
        ArchiveReader::require(std::ranges::equal(fitted.positive, shape.class_counts, std::less<>()) &&
                                   std::ranges::count(fitted.voters(), 0.0) == 0,
                               "the members of RAkEL");
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        archive.write_vector(positive);
        archive.write_size(members.size());
        save_each(archive, members);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        if (!options.disjoint) return elected(votes(x, context));
        Prediction prediction = blank_prediction(x.rows(), shape, ScoreKind::probability);
        const auto decode = [&](std::size_t m, const Matrix<double>& scores) {
            Matrix<double> probabilities = options.learner->log_probabilities(scores);
            for (double& value : probabilities.values()) value = std::exp(value);
            members[m].decode_all(probabilities, shape, prediction);
        };
        options.learner->score_each(classifiers_of(members), x, context, decode);
        return prediction;
    }

    [[nodiscard]] Explanation explain() const {
        return explain_joint(members, *options.learner, shape,
                             {"Predicts the class combinations of random sets of targets, each by " +
                                  options.learner->traits().description,
                              "a class's weights are the mean over its combinations"});
    }

    /// How many members hold each target.
    [[nodiscard]] std::vector<double> voters() const {
        std::vector<double> counts(shape.dimensions());
        for (const JointClassifier& member : members) {
            for (const std::size_t j : member.joint.dimensions) ++counts[j];
        }
        return counts;
    }

    /// For each row and class, how many members predict it.
    [[nodiscard]] Matrix<double> votes(const Features& x, Context& context) const {
        std::vector<std::vector<ClassId>> answers(members.size());
        const auto answer = [&](std::size_t m, const Matrix<double>& scores) {
            answers[m] = members[m].classifier->best_labels(scores);
        };
        options.learner->score_each(classifiers_of(members), x, context, answer);
        const std::vector<std::size_t> offsets = shape.score_offsets();
        Matrix<double> counts(x.rows(), offsets.back());
        for (std::size_t i = 0; i < x.rows(); ++i) {
            for (std::size_t m = 0; m < members.size(); ++m) {
                const JointClasses& joint = members[m].joint;
                for (std::size_t at = 0; at < joint.dimensions.size(); ++at)
                    ++counts(i, offsets[joint.dimensions[at]] + joint.tuples(answers[m][i], at));
            }
        }
        return counts;
    }

    /// A label with half of its votes is on, as in Mulan. Other ties go to the lower class.
    [[nodiscard]] Prediction elected(Matrix<double> counts) const {
        const std::vector<std::size_t> offsets = shape.score_offsets();
        const std::vector<double> totals = voters();
        Matrix<ClassId> classes(counts.rows(), shape.dimensions());
        for (std::size_t i = 0; i < counts.rows(); ++i) {
            for (std::size_t j = 0; j < shape.dimensions(); ++j) {
                const std::span<double> own = counts.row(i).subspan(offsets[j], shape.class_counts[j]);
                const bool tied_label = own.size() == 2 && own[0] == own[1];
                classes(i, j) = tied_label ? positive[j] : static_cast<ClassId>(argmax(own));
                for (double& count : own) count /= totals[j];
            }
        }
        return {std::move(classes), std::move(counts), ScoreKind::share};
    }
};

std::unique_ptr<const Method> build_rakel(ParameterBinder& bind) {
    RakelOptions options{.learner = bind_learner(bind)};
    bind.integer("k", options.k, Range::at_least(1), "targets in a member's set");
    bind.boolean("disjoint", options.disjoint, "put each target in one set alone (RAkELd)");
    bind.integer("members", options.members, Range::between(1, 100000),
                 "sets, if they overlap; auto is twice the targets, and every target is in one at least");
    bind.scores(options.disjoint ? ScoreKind::probability : ScoreKind::share);
    return method_of<FittedRakel>(options);
}

}  // namespace

std::vector<DimensionSet> overlapping_label_sets(std::size_t q, std::size_t k, std::size_t count,
                                                 Random& random) {
    k = std::min(k, q);
    std::set<DimensionSet> sets;
    const std::vector<std::size_t> order = random.permutation(q);
    for (std::size_t first = 0; first < q; first += k)
        sets.insert(sorted_set(std::span(order).subspan(std::min(first, q - k), k)));
    for (const std::size_t wanted = count_of_sets(q, k, count); sets.size() < wanted;) {
        const std::vector<std::size_t> drawn = random.permutation(q);
        sets.insert(sorted_set(std::span(drawn).first(k)));
    }
    return {sets.begin(), sets.end()};
}

std::vector<DimensionSet> disjoint_label_sets(std::size_t q, std::size_t k, Random& random) {
    const std::vector<std::size_t> order = random.permutation(q);
    std::vector<DimensionSet> sets;
    for (std::span<const std::size_t> rest = order; !rest.empty(); rest = rest.subspan(sets.back().size())) {
        const bool one_left_over = k > 1 && rest.size() == k + 1;
        sets.push_back(sorted_set(rest.first(one_left_over ? k + 1 : std::min(k, rest.size()))));
    }
    std::ranges::sort(sets);
    return sets;
}

MethodEntry rakel_entry() {
    return {.name = "RAkEL",
            .help = "Random k-labelsets: class powersets of small random sets of targets, which vote.",
            .scores = ScoreKind::share,
            .build = build_rakel};
}

}  // namespace mdcbench
