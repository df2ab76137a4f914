// Decomposition-based classifier chains (Jia and Zhang, 2022). A member is one chain of all one-vs-one
// classifiers, in random order. A link learns from the rows of its two classes, and passes on what it
// predicts for every row: 1 if the first class wins, and else 0. The members vote, and as published a tie
// goes to the higher class. Member c draws with member_random(the context's seed, c): its sample, and then
// its order.

#include <algorithm>
#include <vector>

#include "baselines/chains/chain_ensemble.hpp"
#include "baselines/parts/class_pairs.hpp"
#include "baselines/parts/majority_vote.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/random.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/table/splitter.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {
namespace {

struct EdccOptions {
    std::size_t members = 10;
    bool bootstrap = true;
    SharedLearner learner;
};

struct EdccMember {
    std::vector<std::size_t> order;  ///< the pair of classes of each link
    Classifiers links;
};

/// As many rows as `y` has, drawn with replacement until they have all of its classes. After 100 tries the
/// first row of each class that is still missing joins them.
std::vector<std::size_t> bootstrap_with_every_class(const Targets& y, Random& random) {
    constexpr std::size_t most_tries = 100;
    const ClassColumns columns(y);
    std::vector<std::size_t> sample(y.rows());
    std::vector<bool> drawn;
    const auto note_classes = [&](std::size_t i) {
        bool any_new = false;
        for (std::size_t j = 0; j < y.dimensions(); ++j) {
            any_new = any_new || !drawn[columns.column(j, y(i, j))];
            drawn[columns.column(j, y(i, j))] = true;
        }
        return any_new;
    };
    for (std::size_t tries = 0; tries < most_tries; ++tries) {
        drawn.assign(columns.size(), false);
        for (std::size_t& row : sample) note_classes(row = random.below(y.rows()));
        if (std::ranges::count(drawn, false) == 0) return sample;
    }
    for (std::size_t i = 0; i < y.rows(); ++i) {
        if (note_classes(i)) sample.push_back(i);
    }
    return sample;
}

/// The listed rows. Copies of a row share a group, so that cross-fitting keeps them in one fold.
TaskBatch sampled_batch(const Features& x, const Targets& y, const std::vector<std::size_t>& sample) {
    const Targets classes = y.select_rows(sample);
    return {x.select_rows(sample),
            rows_are_independent(y) ? classes.with_metadata({.groups = sample, .weights = classes.weights()})
                                    : classes};
}

/// What a link passes on for a row with these scores.
double first_class_wins(std::span<const double> scores) {
    return argmax(scores) == 0 ? 1 : 0;
}

/// Each link learns from what the earlier ones predict, so they are fitted one at a time.
EdccMember fit_edcc_member(TaskBatch batch, const ClassPairs& pairs, const Learner& learner, Random& random,
                           Context& context) {
    EdccMember member{random.permutation(pairs.size())};
    batch.appended = Matrix<double>(batch.x.rows(), pairs.size());
    for (std::size_t t = 0; t < pairs.size(); ++t) {
        const ClassPair& pair = pairs[member.order[t]];
        const std::vector<std::size_t> rows = pair.rows_of(batch.y);
        batch.tasks = {{pair.dimension, t, rows}};
        const OutOfFoldFit fit = learner.traits().memorises ? learner.fit_out_of_fold(batch, context)
                                                            : OutOfFoldFit{learner.fit(batch, context)};
        member.links.push_back(fit.classifiers.front());

        const Matrix<double> scores = member.links.back()->scores(batch.x, batch.appended);
        for (std::size_t i = 0; i < scores.rows(); ++i)
            batch.appended(i, t) = first_class_wins(scores.row(i));
        for (const Matrix<double>& out_of_fold : fit.scores) {
            for (std::size_t at = 0; at < rows.size(); ++at)
                batch.appended(rows[at], t) = first_class_wins(out_of_fold.row(at));
        }
    }
    return member;
}

struct FittedEdcc {
    static constexpr bool takes_weights = true;

    Shape shape;
    SharedLearner learner;
    ClassPairs pairs;
    std::vector<EdccMember> members;

    static FittedEdcc fit(const Features& x, const Targets& y, const EdccOptions& options, Context& context) {
        FittedEdcc fitted{Shape::of(x, y), options.learner, ClassPairs(ClassColumns(y)),
                          std::vector<EdccMember>(options.members)};
        const std::size_t t = fitted.pairs.size();
        require_memory(static_cast<double>(t * sizeof(double)) *
                           static_cast<double>(2 * x.rows() + options.members * (2 * x.cols() + t)),
                       "EDCC over " + std::to_string(t) + " pairs of classes");
        parallel_for(options.members, [&](std::size_t member) {
            Random random = member_random(context.seed(), member);
            TaskBatch batch = options.bootstrap ? sampled_batch(x, y, bootstrap_with_every_class(y, random))
                                                : TaskBatch{x, y};
            fitted.members[member] =
                fit_edcc_member(std::move(batch), fitted.pairs, *options.learner, random, context);
        });
        return fitted;
    }

    static FittedEdcc load(ArchiveReader& archive, const Shape& shape, const EdccOptions& options) {
        FittedEdcc fitted{shape, options.learner, ClassPairs(ClassColumns::load(archive, shape))};
        const std::vector<std::size_t> every_pair = all_rows(fitted.pairs.size());
        for (std::size_t left = archive.read_count(); left > 0; --left) {
            EdccMember member{archive.read_vector<std::size_t>()};
            std::vector<std::size_t> sorted = member.order;
            std::ranges::sort(sorted);
            ArchiveReader::require(sorted == every_pair, "the order of the pairs of classes");
            for (std::size_t t = 0; t < member.order.size(); ++t) {
                const ClassPair& pair = fitted.pairs[member.order[t]];
                auto link = options.learner->load(
                    archive, {shape.features + t, shape.class_counts[pair.dimension]}, nullptr);
                ArchiveReader::require(link->classes() == std::vector{pair.first, pair.second},
                                       "a link's classes");
                member.links.push_back(std::move(link));
            }
            fitted.members.push_back(std::move(member));
        }
        ArchiveReader::require(!fitted.members.empty(), "an ensemble without a member");
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        pairs.columns().save(archive);
        archive.write_size(members.size());
        for (const EdccMember& member : members) {
            archive.write_vector(member.order);
            for (const auto& link : member.links) link->save(archive, nullptr);
        }
    }

    [[nodiscard]] Matrix<ClassId> classes_by(const EdccMember& member, const Features& x) const {
        Matrix<double> passed_on(x.rows(), pairs.size());
        Matrix<double> values(x.rows(), pairs.size());
        for (std::size_t t = 0; t < pairs.size(); ++t) {
            const Matrix<double> scores = member.links[t]->scores(x, passed_on);
            for (std::size_t i = 0; i < x.rows(); ++i) {
                passed_on(i, t) = first_class_wins(scores.row(i));
                values(i, member.order[t]) = 2 * passed_on(i, t) - 1;
            }
        }
        return pairs.decode(values).classes;
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        std::vector<Matrix<ClassId>> votes(members.size());
        parallel_for(members.size(),
                     [&](std::size_t member) { votes[member] = classes_by(members[member], x); });
        return majority_vote(votes, shape, VoteTie::higher);
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary = "Chains of one-vs-one classifiers vote. Each link predicts by " +
                           learner->traits().description +
                           ", and also sees the predictions of the links before it."};
    }
};

}  // namespace

MethodEntry edcc_entry() {
    return {.name = "EDCC",
            .help =
                "Ensemble of decomposition-based chains, each of one-vs-one classifiers for all pairs of "
                "classes.",
            .scores = ScoreKind::share,
            .build = [](ParameterBinder& bind) {
                EdccOptions options;
                bind.integer("members", options.members, Range::between(1, 10000), "chains that vote");
                bind.boolean(
                    "bootstrap", options.bootstrap,
                    "whether a chain learns from rows drawn with replacement; one member without is DCC");
                options.learner = bind_learner(bind);
                return method_of<FittedEdcc>(options);
            }};
}

}  // namespace mdcbench
