#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/model/method.hpp"
#include "core/model/nesting.hpp"
#include "core/support/parameters/binder.hpp"

// Methods over a method that keep its scores and choose the classes by another rule, which they learn from
// the training rows' classes and its out-of-fold predictions.

namespace mdcbench {

/// Declares the parameters that every method has, "nested", "decode", "balanced" and "threshold", and wraps
/// `method` as they ask.
[[nodiscard]] std::unique_ptr<const Method> bind_decisions(ParameterBinder& bind,
                                                           std::unique_ptr<const Method> method);

/// The nested targets that `model` respects; none unless its method had "nested".
[[nodiscard]] const Nesting& nesting_of(const Model& model);

/// Writes each dimension's class with the greatest probability, times its weight if there are weights.
void choose_classes(std::span<const double> probabilities, std::span<const double> weights,
                    std::span<const std::size_t> offsets, std::span<ClassId> classes);

/// A model that keeps another's scores, and chooses the classes by a rule of its own.
class DecidingModel : public ModelWrapper {
public:
    using ModelWrapper::ModelWrapper;

    [[nodiscard]] virtual Prediction decided(Prediction prediction) const = 0;

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const final {
        return decided(inner()->predict(x, context));
    }
};

/// Decides for balanced accuracy: it picks the class whose probability is greatest in proportion to the
/// class's share of the rows. With other weights for the classes, it applies multi-label thresholds.
class BalancedModel final : public DecidingModel {
public:
    /// weights: one for each class. Throws the error for a damaged model if their number is wrong.
    BalancedModel(std::shared_ptr<const Model> model, std::vector<double> weights);
    /// Learns the weights from the model's `out_of_fold` predictions of `y`, which it then decides anew.
    [[nodiscard]] static FitResult fit(std::shared_ptr<const Model> model, Prediction out_of_fold,
                                       const Targets& y);

    [[nodiscard]] const std::vector<double>& weights() const { return weights_; }
    void save(ArchiveWriter& archive) const override;
    [[nodiscard]] Prediction decided(Prediction prediction) const override;

private:
    std::vector<double> weights_;
};

}  // namespace mdcbench
