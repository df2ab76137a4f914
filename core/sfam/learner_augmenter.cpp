#include "core/sfam/learner_augmenter.hpp"

#include <algorithm>
#include <cmath>

#include "core/learners/crammer_singer.hpp"
#include "core/model/old_models.hpp"
#include "core/support/lists.hpp"
#include "mdcbench/sfam.hpp"

namespace mdcbench {
namespace {

/// Keeps the log-odds of a unanimous vote finite.
constexpr double softening = 0.01;

/// The classifiers' scores side by side, as an augmenter's block.
Matrix<double> block_of(const std::vector<Matrix<double>>& scores, ScoreKind kind) {
    std::vector<double> values;
    std::size_t width = 0;
    for (const Matrix<double>& part : scores) width += part.cols();
    values.reserve(scores.front().rows() * width);
    for (std::size_t i = 0; i < scores.front().rows(); ++i) {
        for (const Matrix<double>& part : scores) extend(values, part.row(i));
    }
    if (kind != ScoreKind::decision) {
        for (double& p : values) p = std::log((p + softening) / (1 - p + softening));
    }
    return Matrix<double>::from_values(scores.front().rows(), width, std::move(values));
}

class FittedLearner final : public FittedAugmenter {
public:
    FittedLearner(SharedLearner learner, Classifiers classifiers, std::vector<std::size_t> class_counts)
        : learner_(std::move(learner)),
          classifiers_(std::move(classifiers)),
          class_counts_(std::move(class_counts)) {}

    [[nodiscard]] const Classifiers& classifiers() const { return classifiers_; }

    [[nodiscard]] Matrix<double> transform(const Features& x, Context& context) const override {
        std::vector<Matrix<double>> scores(classifiers_.size());
        learner_->score_each(classifiers_, x, context,
                             [&](std::size_t t, const Matrix<double>& own) { scores[t] = own; });
        return block_of(scores, learner_->traits().scores);
    }

    /// The leading 0 tells it from the states that load_old_augmenter reads.
    void save(ArchiveWriter& archive) const override {
        archive.write_size(0);
        archive.write_vector(class_counts_);
        for (std::size_t t = 0; t < classifiers_.size(); ++t)
            classifiers_[t]->save(archive, t > 0 ? classifiers_[t - 1].get() : nullptr);
    }

private:
    SharedLearner learner_;
    Classifiers classifiers_;
    std::vector<std::size_t> class_counts_;  // of each classifier
};

class LearnerAugmenter final : public Augmenter {
public:
    LearnerAugmenter(std::string name, SharedLearner learner)
        : name_(std::move(name)), learner_(std::move(learner)) {}

    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] const Learner& learner() const { return *learner_; }

    [[nodiscard]] Augmentation fit(const Features& x, const Targets& y, Context& context) const override {
        OutOfFoldFit fit = learner_->fit_for_stacking(TaskBatch::of_each_target(x, y), context);
        return {std::make_shared<FittedLearner>(learner_, std::move(fit.classifiers), y.class_counts()),
                block_of(fit.scores, learner_->traits().scores)};
    }

    [[nodiscard]] std::shared_ptr<const FittedAugmenter> load(ArchiveReader& archive,
                                                              const Shape& shape) const override {
        if (auto old = load_old_augmenter(name_, archive, shape))
            return std::make_shared<FittedLearner>(learner_, std::move(old->classifiers),
                                                   std::move(old->class_counts));
        static_cast<void>(archive.read_size());
        std::vector<std::size_t> class_counts = archive.read_vector<std::size_t>();
        ArchiveReader::require(!class_counts.empty(), "an augmenter's classifiers");
        Classifiers classifiers;
        for (const std::size_t count : class_counts) {
            classifiers.push_back(learner_->load(archive, {shape.features, count},
                                                 classifiers.empty() ? nullptr : classifiers.back().get()));
        }
        return std::make_shared<FittedLearner>(learner_, std::move(classifiers), std::move(class_counts));
    }

private:
    std::string name_;
    SharedLearner learner_;
};

}  // namespace

std::shared_ptr<const Augmenter> learner_augmenter(std::string name, SharedLearner learner) {
    return std::make_shared<LearnerAugmenter>(std::move(name), std::move(learner));
}

std::shared_ptr<const Augmenter> svm_margin(const SvmOptions& options) {
    return learner_augmenter("svm_margin", make_crammer_singer_learner(options.gamma));
}

const Learner* learner_of(const Augmenter& augmenter) {
    const auto* own = dynamic_cast<const LearnerAugmenter*>(&augmenter);
    return own != nullptr ? &own->learner() : nullptr;
}

Matrix<double> input_weights_of(const FittedAugmenter& fitted) {
    std::vector<double> values;
    std::size_t rows = 0;
    for (const auto& classifier : dynamic_cast<const FittedLearner&>(fitted).classifiers()) {
        const Matrix<double> own = classifier->input_weights();
        extend(values, own.values());
        rows += own.rows();
    }
    const std::size_t features = rows > 0 ? values.size() / rows : 0;
    return Matrix<double>::from_values(rows, features, std::move(values));
}

double probability_of_log_odds(double value) {
    return std::clamp((1 + 2 * softening) / (1 + std::exp(-value)) - softening, 0.0, 1.0);
}

}  // namespace mdcbench
