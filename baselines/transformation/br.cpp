#include "baselines/transformation/br.hpp"

#include "baselines/parts/independent_classifiers.hpp"
#include "core/learners/trees/boosting.hpp"
#include "core/learners/trees/forest.hpp"
#include "core/model/registry.hpp"

namespace mdcbench {
namespace {

class BinaryRelevance : public IndependentClassifiers {
public:
    explicit BinaryRelevance(const SharedLearner& learner)
        : IndependentClassifiers(plain_labels_of_each, learner,
                                 {"Predicts each dimension on its own by " + learner->traits().description}) {
    }
};

/// BR-forest or BR-boost: BR over that learner, which also reads what their version 1 saved, a bare ensemble.
class TreePreset final : public BinaryRelevance {
public:
    TreePreset(const SharedLearner& learner, TreeOutput output) : BinaryRelevance(learner), output_(output) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        if (archive.version() > 1) return BinaryRelevance::load(archive, shape);
        JointClassifiers list;
        for (const auto& classifier : classifiers_of(TreeEnsemble::load(archive, shape, output_), shape)) {
            // It has no counts of rows, and one classifier for each class needs none to weigh them by.
            list.push_back(
                {plain_classes(list.size(), std::vector<std::size_t>(shape.class_counts[list.size()], 1)),
                 classifier});
        }
        return model_of(std::move(list), shape);
    }

private:
    TreeOutput output_;
};

std::unique_ptr<const Method> build_br(ParameterBinder& bind) {
    const SharedLearner learner = bind_learner(bind);
    bind.scores(learner->traits().scores);
    return make_br(learner);
}

template <auto build_learner, TreeOutput output>
std::unique_ptr<const Method> build_tree_preset(ParameterBinder& bind) {
    return std::make_unique<TreePreset>(build_learner(bind), output);
}

}  // namespace

std::unique_ptr<const Method> make_br(const SharedLearner& learner) {
    return std::make_unique<BinaryRelevance>(learner);
}

MethodEntry br_entry() {
    return {.name = "BR",
            .help = "Binary relevance: a base learner, by default a logistic regression, for each dimension.",
            .scores = ScoreKind::decision,
            .splits_by_target = true,
            .build = build_br};
}

MethodEntry br_forest_entry() {
    return {.name = "BR-forest",
            .help = "A random forest for each dimension: BR with learner=forest.",
            .version = 2,
            .scores = ScoreKind::probability,
            .splits_by_target = true,
            .build = build_tree_preset<build_forest_learner, TreeOutput::shares>};
}

MethodEntry br_boost_entry() {
    return {.name = "BR-boost",
            .help = "Gradient-boosted trees for each dimension: BR with learner=boost.",
            .version = 2,
            .scores = ScoreKind::probability,
            .splits_by_target = true,
            .build = build_tree_preset<build_plain_boost_learner, TreeOutput::log_odds>};
}

}  // namespace mdcbench
