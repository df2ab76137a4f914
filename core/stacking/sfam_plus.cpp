#include "core/stacking/sfam_plus.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/learners/cross_fit.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/registry.hpp"
#include "core/sfam/entries.hpp"
#include "core/sfam/learner_augmenter.hpp"
#include "core/support/sha256.hpp"
#include "core/support/shared_work.hpp"

namespace mdcbench {
namespace {

bool gives_probabilities(const std::shared_ptr<const Augmenter>& augmenter) {
    const Learner* learner = learner_of(*augmenter);
    return learner != nullptr && learner->traits().scores == ScoreKind::probability;
}

/// The mean probabilities of the blocks that stand for any; empty if there is none.
Matrix<double> tree_probabilities(const Augmenters& augmenters, std::span<const Matrix<double>> blocks) {
    const auto count = static_cast<double>(std::ranges::count_if(augmenters, gives_probabilities));
    Matrix<double> mean;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        if (!gives_probabilities(augmenters[at])) continue;
        if (mean.empty()) mean = Matrix<double>(blocks[at].rows(), blocks[at].cols());
        for (std::size_t e = 0; e < mean.values().size(); ++e)
            mean.values()[e] += probability_of_log_odds(blocks[at].values()[e]) / count;
    }
    return mean;
}

std::size_t member_count(const Augmenters& augmenters) {
    return std::ranges::any_of(augmenters, gives_probabilities) ? 2 : 1;
}

struct FittedSfamPlus {
    SfamPlusMembers members;
    Pool pool;

    void save(ArchiveWriter& archive) const {
        members.augmenters.save(archive);
        members.selective.save(archive);
        members.bounds.save(archive);
        pool.save(archive);
    }

    [[nodiscard]] Explanation explain() const {
        return members.explain(pool.mean_weight(member_count(members.augmenters.augmenters()) - 1));
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        return pool.columns().decode(pool(members.probabilities(x, context)), ScoreKind::probability);
    }
};

void bind_sfam_plus(ParameterBinder& bind, SfamPlusOptions& options) {
    bind.number("lambda", options.lambda, Range::positive(),
                "weight of the penalties; auto chooses 4, 2, 1 or 0.5 on the training rows");
    bind.number("tree_weight", options.tree_weight, Range::between(0, 1),
                "the trees' weight in the pool; auto fits one for each target on the training rows");
}

/// An Augmenter does not show its options, so a fit is known by the values that it starts from.
std::string fit_key(const std::vector<std::string>& names, std::span<const Matrix<double>> blocks,
                    const SfamPlusOptions& options) {
    std::string key = "SFAM+";
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        const std::span<const double> values = blocks[at].values();
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): their bytes
        key += ' ' + names[at] + ' ' +
               sha256({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    }
    return work_key(key, options, bind_sfam_plus);
}

/// A row's neighbours are mostly of its own group, which a new row's will not be, so a block holds out
/// whole groups. But for a class that few groups have, that takes away much of what there is to learn,
/// and the selection would distrust the class. Its rows are held out singly.
void hold_out_groups(const Augmenters& augmenters, const Features& x, const Targets& y, std::uint64_t seed,
                     std::vector<Matrix<double>>& blocks) {
    constexpr std::size_t enough_groups = 5;
    const ClassColumns columns(y);
    std::vector<std::pair<std::size_t, std::size_t>> scarce;  // rows and dimensions
    for (std::size_t j = 0; j < y.dimensions(); ++j) {
        const std::vector<bool> marks = in_scarce_groups(y, j, enough_groups);
        for (std::size_t i = 0; i < y.rows(); ++i) {
            if (marks[i]) scarce.emplace_back(i, j);
        }
    }
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        const Augmenter& augmenter = *augmenters[at];
        Matrix<double> by_rows;
        if (const Learner* learner = learner_of(augmenter);
            learner == nullptr || !learner->traits().memorises) {
            by_rows =
                std::exchange(blocks[at], cross_fit(x, y, seed, [&](const InnerFold& fold, auto /*columns*/) {
                                  Context apart(seed);
                                  return augmenter.fit(fold.train_x, fold.train_y, apart)
                                      .fitted->transform(fold.test_x, apart);
                              }));
        } else if (!scarce.empty()) {  // such a learner has held out the groups itself
            Context apart(seed);
            by_rows =
                augmenter.fit(x, y.with_metadata({.copies = y.metadata().copies}), apart).training_values;
        }
        for (const auto& [i, j] : scarce)
            std::copy_n(&by_rows(i, columns.first(j)), columns.count(j), &blocks[at](i, columns.first(j)));
    }
}

}  // namespace

SfamPlusMembers SfamPlusMembers::load(const Augmenters& augmenters, ArchiveReader& archive,
                                      const Shape& shape) {
    SfamPlusMembers members{AugmenterSet::load(augmenters, archive, shape),
                            SelectiveMember::load(archive, shape, augmenters.size())};
    members.augmenters.require_width(shape, members.selective.model.columns().size());
    return members;
}

std::vector<Matrix<double>> SfamPlusMembers::probabilities(const Features& rows, Context& context) const {
    const Features x = bounds.clamped(rows);
    const std::vector<Matrix<double>> blocks = augmenters.transform(x, context);
    std::vector members{selective.probabilities(x, blocks),
                        tree_probabilities(augmenters.augmenters(), blocks)};
    members.resize(member_count(augmenters.augmenters()));
    return members;
}

Explanation SfamPlusMembers::explain(double tree_weight) const {
    Explanation explanation = selective.explain(augmenters.names());
    explanation.summary =
        fmt::format("Scores each class by a selective linear model (lasso {:g}, ridge {:g})",
                    selective.lambda, selective.lambda / (selective.feature_scale * selective.feature_scale));
    const Augmenters& all = augmenters.augmenters();
    if (const auto trees = std::ranges::find_if(all, gives_probabilities); trees != all.end()) {
        explanation.summary +=
            fmt::format(", pooled with '{}' (weight {:.2f})", (*trees)->name(), tree_weight);
        // The trees' block stands in for the features, so the linear weights would not show which matter.
        Matrix<double> weights = input_weights_of(augmenters[static_cast<std::size_t>(trees - all.begin())]);
        if (!weights.empty()) {
            explanation.feature_weights = std::move(weights);
            explanation.summary += "; a feature's weight is its share of what the trees' splits gained";
        }
    }
    explanation.summary += '.';
    return explanation;
}

std::unique_ptr<const Model> SfamPlus::load(ArchiveReader& archive, const Shape& shape) const {
    SfamPlusMembers members = SfamPlusMembers::load(augmenters_, archive, shape);
    members.bounds = InputBounds::load(archive, shape.features);
    Pool pool = Pool::load(archive, shape, member_count(augmenters_));
    ArchiveReader::require(pool.columns().classes() == members.selective.model.columns().classes(),
                           "the pool's classes");
    return std::make_unique<ModelOf<FittedSfamPlus>>(shape,
                                                     FittedSfamPlus{std::move(members), std::move(pool)});
}

FitResult SfamPlus::do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                       OutOfFold wanted) const {
    std::vector<Matrix<double>> blocks;
    const AugmenterSet set = AugmenterSet::fit(augmenters_, x, y, context, blocks);
    if (!units_to_hold_out(y).empty()) hold_out_groups(augmenters_, x, y, context.seed(), blocks);
    const auto fit = [&](Context& inner) {
        return SelectiveMember::fit(x, blocks, tree_probabilities(augmenters_, blocks), y, options_, inner);
    };
    const auto fitted = SharedWork::share<SelectiveMember::Pooled>(
        context, SharedWork::of(context) ? fit_key(set.names(), blocks, options_) : "",
        {x.identity(), y.identity()}, fit);
    return {std::make_unique<ModelOf<FittedSfamPlus>>(
                Shape::of(x, y), FittedSfamPlus{{set, fitted->member, InputBounds(x)}, fitted->pool}),
            wanted == OutOfFold::never
                ? Prediction()
                : fitted->pool.columns().decode(fitted->out_of_fold, ScoreKind::probability)};
}

MethodEntry sfam_plus_entry() {
    return {
        .name = "SFAM+",
        .help = "SFAM over neighbour and random-forest features, pooled with the forest.",
        .note = "not in the SFAM paper; the defaults were chosen while looking at the paper's ten data sets",
        .version = 5,
        .scores = ScoreKind::probability,
        .splits_by_target = true,
        .build = [](ParameterBinder& bind) -> std::unique_ptr<const Method> {
            SfamPlusOptions options;
            bind_sfam_plus(bind, options);
            return std::make_unique<SfamPlus>(bind_augmenters(bind, {"knn_weighted", "forest"}), options);
        }};
}

}  // namespace mdcbench
