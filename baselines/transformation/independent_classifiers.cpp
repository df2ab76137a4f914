// One base learner for each set of a partition of the dimensions, each on the features alone. Binary
// relevance and the class powerset are its two extremes.

#include <algorithm>
#include <memory>
#include <vector>

#include "baselines/parts/joint_classifier.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/method.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/sparse.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

struct FittedIndependent {
    Shape shape;
    JointClassifiers list;
    SharedLearner learner;
    Summary summary;

    void save(ArchiveWriter& archive) const {
        archive.write_size(list.size());
        save_each(archive, list);
    }

    [[nodiscard]] Explanation explain() const { return explain_joint(list, *learner, shape, summary); }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        // A powerset has nearly a class for each training row, so all rows' scores at once could fill the
        // memory.
        constexpr std::size_t most_scores = std::size_t{1} << 22U;
        std::size_t widest = 1;
        for (const JointClassifier& one : list) widest = std::max(widest, one.joint.size());
        const std::size_t step = std::max<std::size_t>(most_scores / widest, 64);
        if (x.rows() <= step) return predict_independently(list, *learner, x, shape, context);
        Prediction whole = blank_prediction(x.rows(), shape, learner->traits().scores);
        for (std::size_t first = 0; first < x.rows(); first += step) {
            const Features some = row_range(x, first, std::min(step, x.rows() - first));
            const Prediction part = predict_independently(list, *learner, some, shape, context);
            std::ranges::copy(part.classes.values(), &whole.classes(first, 0));
            std::ranges::copy(part.scores.values(), &whole.scores(first, 0));
        }
        return whole;
    }
};

class IndependentClassifiers final : public OutOfFoldMethod {
public:
    /// Gives the labels of each set.
    using Partition = std::vector<JointLabels> (*)(const Targets&);

    IndependentClassifiers(Partition partition, SharedLearner learner, Summary summary)
        : partition_(partition), learner_(std::move(learner)), summary_(std::move(summary)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        JointClassifiers list;
        for (std::size_t left = archive.read_count(); left > 0; --left) {
            list.push_back(load_joint(archive, *learner_, shape, shape.features, list));
        }
        require_partition(list, shape);
        return model_of(std::move(list), shape);
    }

    [[nodiscard]] bool takes_weights() const override { return true; }

    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        const Shape shape = Shape::of(x, y);
        std::vector<JointLabels> targets = partition_(y);
        if (wanted == OutOfFold::never ||
            (wanted == OutOfFold::if_free && !learner_->has_free_out_of_fold(y)))
            return {model_of(learn_joint(*learner_, x, y, std::move(targets), context), shape)};
        const OutOfFoldFit fit = learner_->fit_out_of_fold(joint_batch(x, y, targets), context);
        JointClassifiers list = with_joint_classes(std::move(targets), fit.classifiers);
        Prediction out_of_fold = blank_prediction(x.rows(), shape, learner_->traits().scores);
        for (std::size_t t = 0; t < list.size(); ++t) list[t].decode_all(fit.scores[t], shape, out_of_fold);
        return {model_of(std::move(list), shape), std::move(out_of_fold)};
    }

private:
    [[nodiscard]] std::unique_ptr<const Model> model_of(JointClassifiers list, const Shape& shape) const {
        return std::make_unique<ModelOf<FittedIndependent>>(
            shape, FittedIndependent{shape, std::move(list), learner_, summary_});
    }

    Partition partition_;
    SharedLearner learner_;
    Summary summary_;
};

std::vector<JointLabels> powerset_labels(const Targets& y) {
    return {joint_labels(y, all_rows(y.dimensions()))};
}

}  // namespace

std::unique_ptr<const Method> make_br(const SharedLearner& learner) {
    return std::make_unique<IndependentClassifiers>(
        plain_labels_of_each, learner,
        Summary{"Predicts each dimension on its own by " + learner->traits().description});
}

MethodEntry br_entry() {
    return {.name = "BR",
            .help = "Binary relevance: a base learner, by default a logistic regression, for each dimension.",
            .version = 3,
            .scores = ScoreKind::decision,
            .splits_by_target = true,
            .build = [](ParameterBinder& bind) {
                const SharedLearner learner = bind_learner(bind);
                bind.scores(learner->traits().scores);
                return make_br(learner);
            }};
}

MethodEntry cp_entry() {
    return {.name = "CP",
            .help = "Class powerset: one base learner over the class combinations seen in training.",
            .scores = ScoreKind::decision,
            .build = [](ParameterBinder& bind) -> std::unique_ptr<const Method> {
                const SharedLearner learner = bind_learner(bind);
                bind.scores(learner->traits().scores);
                return std::make_unique<IndependentClassifiers>(
                    powerset_labels, learner,
                    Summary{"Picks one of the class combinations seen in training by " +
                                learner->traits().description,
                            "a class's weights are the mean over its combinations"});
            }};
}

}  // namespace mdcbench
