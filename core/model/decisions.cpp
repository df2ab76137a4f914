#include "core/model/decisions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/combinations.hpp"
#include "core/model/old_models.hpp"
#include "core/model/thresholds.hpp"
#include "core/numeric/vectors.hpp"
#include "core/table/targets.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// Raise these when the results of a rule change.
constexpr std::size_t decisions_version = 1;
constexpr std::size_t nesting_version = 1;
constexpr std::size_t thresholds_version = 1;

/// `prediction` without a pair of nested classes that does not exist: see Nesting::mend.
Prediction mended(Prediction prediction, const Model& model, std::span<const double> weights = {}) {
    const Nesting& nesting = nesting_of(model);
    if (nesting.pairs().empty() || prediction.classes.empty()) return prediction;
    const Matrix<double> probabilities = probabilities_of(prediction, model.shape());
    for (std::size_t i = 0; i < probabilities.rows(); ++i)
        nesting.mend(probabilities.row(i), weights, {}, prediction.classes.row(i));
    return prediction;
}

/// `model`, with its inner model's out-of-fold predictions decided anew.
FitResult redecided(std::unique_ptr<const DecidingModel> model, Prediction out_of_fold) {
    out_of_fold = model->decided(std::move(out_of_fold));
    return {std::move(model), std::move(out_of_fold)};
}

class NestedModel final : public DecidingModel {
public:
    NestedModel(std::shared_ptr<const Model> model, Nesting nesting)
        : DecidingModel(std::move(model)), nesting_(std::move(nesting)) {}

    [[nodiscard]] const Nesting& nesting() const { return nesting_; }

    void save(ArchiveWriter& archive) const override {
        inner()->save(archive);
        nesting_.save(archive);
    }

    [[nodiscard]] Prediction decided(Prediction prediction) const override {
        return mended(std::move(prediction), *this);
    }

private:
    Nesting nesting_;
};

class NestedDecoding final : public MethodWrapper {
public:
    using MethodWrapper::MethodWrapper;

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        std::unique_ptr<const Model> model = inner().load(archive, shape);
        return std::make_unique<NestedModel>(std::move(model), Nesting::load(archive, shape));
    }

private:
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        FitResult fitted = inner().fit(x, y, context, wanted);
        auto model = std::make_unique<NestedModel>(std::move(fitted.model), Nesting::fit(y));
        return redecided(std::move(model), std::move(fitted.out_of_fold));
    }
};

/// Predicts the likeliest combination of classes. Without a whole training row it has no combinations.
class JointModel final : public DecidingModel {
public:
    JointModel(std::shared_ptr<const Model> model, std::optional<Combinations> combinations)
        : DecidingModel(std::move(model)), combinations_(std::move(combinations)) {}

    [[nodiscard]] Prediction decided(Prediction prediction) const override {
        return combinations_ ? mended(combinations_->decoded(std::move(prediction), shape()), *this)
                             : prediction;
    }

    void save(ArchiveWriter& archive) const override {
        inner()->save(archive);
        archive.write_size(combinations_ ? 1 : 0);
        if (!combinations_) return;
        combinations_->columns().save(archive);
        combinations_->save(archive);
    }

    [[nodiscard]] Explanation explain() const override {
        Explanation explanation = inner()->explain();
        if (combinations_) explanation.summary += " It answers with the likeliest combination of classes.";
        return explanation;
    }

private:
    std::optional<Combinations> combinations_;
};

class JointDecoding final : public MethodWrapper {
public:
    using MethodWrapper::MethodWrapper;

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        std::unique_ptr<const Model> model = inner().load(archive, shape);
        if (decodes_by_itself(*model)) return model;
        std::optional<Combinations> combinations;
        if (archive.read_size() != 0)
            combinations = Combinations::load(archive, ClassColumns::load(archive, shape));
        return std::make_unique<JointModel>(std::move(model), std::move(combinations));
    }

private:
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold /*wanted*/) const override {
        FitResult fitted = inner().fit(x, y, context, OutOfFold::always);
        std::optional<Combinations> combinations;
        if (whole_rows(y).empty()) {
            warn(context, {.kind = "no_whole_row",
                           .text = "no training row has all its targets, so each is decided on its own"});
        } else {
            combinations = Combinations::fit(
                y, ClassColumns(y).of_scores(probabilities_of(fitted.out_of_fold, Shape::of(x, y))));
        }
        auto model = std::make_unique<JointModel>(std::move(fitted.model), std::move(combinations));
        return redecided(std::move(model), std::move(fitted.out_of_fold));
    }
};

/// Weighs the classes as a threshold rule asks or, without one, for balanced accuracy.
class ClassWeighting final : public MethodWrapper {
public:
    ClassWeighting(std::shared_ptr<const Method> method, ThresholdRule rule)
        : MethodWrapper(std::move(method)), rule_(rule) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        std::unique_ptr<const Model> model = inner().load(archive, shape);
        return std::make_unique<BalancedModel>(std::move(model), archive.read_vector<double>());
    }

private:
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold /*wanted*/) const override {
        FitResult fitted = inner().fit(x, y, context, OutOfFold::always);
        if (rule_ == ThresholdRule::none)
            return BalancedModel::fit(std::move(fitted.model), std::move(fitted.out_of_fold), y);
        const Matrix<double> probabilities = probabilities_of(fitted.out_of_fold, Shape::of(x, y));
        auto model = std::make_unique<BalancedModel>(std::move(fitted.model),
                                                     threshold_weights(rule_, probabilities, y));
        return redecided(std::move(model), std::move(fitted.out_of_fold));
    }

    ThresholdRule rule_;
};

void require_labels(const Shape& shape) {
    const std::size_t most = std::ranges::max(shape.class_counts);
    if (most <= 2) return;
    throw InputError({.key = "threshold",
                      .cause = fmt::format("is for multi-label data, and a target has {} classes", most),
                      .cure = "leave it out; balanced finds the rare classes of any target"});
}

}  // namespace

std::unique_ptr<const Method> bind_decisions(ParameterBinder& bind, std::unique_ptr<const Method> method) {
    bool nested = false;
    bind.boolean("nested", nested,
                 "where training shows two targets to be nested, answer a pair of classes that exists");
    if (nested) {
        method = std::make_unique<NestedDecoding>(std::move(method));
        bind.uses("nesting", nesting_version, true);
    }
    enum class Decoding { by_dimension, joint };
    Decoding decoding = Decoding::by_dimension;
    bind.choice("decode", decoding, {"hamming_score", "exact_match"},
                "predict each target's likeliest class, or the likeliest combination of classes");
    bool balanced = false;
    bind.boolean("balanced", balanced, "decide for balanced accuracy, so that rare classes are found too");
    if (decoding == Decoding::joint) method = std::make_unique<JointDecoding>(std::move(method));
    // The folds of the out-of-fold predictions are drawn at random.
    if (decoding == Decoding::joint || balanced) bind.uses("decisions", decisions_version, false);

    ThresholdRule rule = ThresholdRule::none;
    bind.choice("threshold", rule, {"default", "cardinality", "prevalence", "f1"},
                "for multi-label data: switch on as many labels as are truly on, in all or of each label, or "
                "seek each label's best F1");
    if (rule != ThresholdRule::none) {
        if (balanced || decoding == Decoding::joint) {
            throw InputError({.key = "threshold",
                              .cause = fmt::format("chooses the classes, and so does {}",
                                                   balanced ? "balanced=true" : "decode=exact_match"),
                              .cure = "leave one of them out"});
        }
        bind.require(require_labels);
        bind.uses("thresholds", thresholds_version, false);
    }
    if (balanced || rule != ThresholdRule::none)
        method = std::make_unique<ClassWeighting>(std::move(method), rule);
    return method;
}

const Nesting& nesting_of(const Model& model) {
    static const Nesting none;
    const auto* nested = find_wrapped<NestedModel>(model);
    return nested != nullptr ? nested->nesting() : none;
}

void choose_classes(std::span<const double> probabilities, std::span<const double> weights,
                    std::span<const std::size_t> offsets, std::span<ClassId> classes) {
    const auto worth = [&](std::size_t c) { return probabilities[c] * (weights.empty() ? 1 : weights[c]); };
    for (std::size_t j = 0; j < classes.size(); ++j) {
        std::size_t best = offsets[j];
        for (std::size_t c = best; c < offsets[j + 1]; ++c) best = worth(c) > worth(best) ? c : best;
        classes[j] = static_cast<ClassId>(best - offsets[j]);
    }
}

BalancedModel::BalancedModel(std::shared_ptr<const Model> model, std::vector<double> weights)
    : DecidingModel(std::move(model)), weights_(std::move(weights)) {
    ArchiveReader::require(weights_.size() == shape().score_offsets().back(), "the weights of the classes");
}

FitResult BalancedModel::fit(std::shared_ptr<const Model> model, Prediction out_of_fold, const Targets& y) {
    // The shares that the model believes in: with those of the rows, any softness would favour the rarest
    // class.
    const Matrix<double> probabilities = probabilities_of(out_of_fold, model->shape());
    std::vector<double> weights(probabilities.cols());
    for (std::size_t i = 0; i < y.rows(); ++i) add_scaled(weights, y.weight(i), probabilities.row(i));
    for (double& weight : weights) weight = 1 / (weight + 1);
    return redecided(std::make_unique<BalancedModel>(std::move(model), std::move(weights)),
                     std::move(out_of_fold));
}

void BalancedModel::save(ArchiveWriter& archive) const {
    inner()->save(archive);
    archive.write_vector(weights_);
}

Prediction BalancedModel::decided(Prediction prediction) const {
    const Matrix<double> probabilities = probabilities_of(prediction, shape());
    const std::vector<std::size_t> offsets = shape().score_offsets();
    for (std::size_t i = 0; i < probabilities.rows(); ++i)
        choose_classes(probabilities.row(i), weights_, offsets, prediction.classes.row(i));
    return mended(std::move(prediction), *this, weights_);
}

}  // namespace mdcbench
