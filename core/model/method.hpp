#pragma once

#include <memory>
#include <span>

#include "core/support/warning.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// A method whose plain fit is do_fit_out_of_fold with no predictions wanted.
class OutOfFoldMethod : public Method {
private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const final {
        return do_fit_out_of_fold(x, y, context, OutOfFold::never).model;
    }
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override = 0;
};

/// A method that adds something to another one, which gets the rows as they are.
class MethodWrapper : public OutOfFoldMethod {
public:
    explicit MethodWrapper(std::shared_ptr<const Method> inner) : inner_(std::move(inner)) {}

    [[nodiscard]] std::size_t neighbours() const final { return inner_->neighbours(); }
    [[nodiscard]] bool takes_blanks() const final { return true; }
    [[nodiscard]] bool takes_weights() const final { return inner_->takes_weights(); }

protected:
    [[nodiscard]] const Method& inner() const { return *inner_; }

private:
    std::shared_ptr<const Method> inner_;
};

/// A model that adds something to another one. By default it predicts and explains as that one does.
class ModelWrapper : public Model {
public:
    explicit ModelWrapper(std::shared_ptr<const Model> inner)
        : Model(inner->shape()), inner_(std::move(inner)) {}

    [[nodiscard]] const std::shared_ptr<const Model>& inner() const { return inner_; }
    [[nodiscard]] Explanation explain() const override { return inner_->explain(); }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        return inner_->predict(x, context);
    }

    std::shared_ptr<const Model> inner_;
};

/// The outermost model of type T among `model` and those that it wraps; null if there is none.
template <typename T>
[[nodiscard]] const T* find_wrapped(const Model& model) {
    if (const auto* found = dynamic_cast<const T*>(&model)) return found;
    const auto* wrapper = dynamic_cast<const ModelWrapper*>(&model);
    return wrapper != nullptr ? find_wrapped<T>(*wrapper->inner()) : nullptr;
}

/// Method::fit on the sorted `rows` alone. The out-of-fold predictions cover all rows: the model predicts the
/// others.
[[nodiscard]] FitResult fit_on_rows(const Method& method, const Features& x, const Targets& y,
                                    std::span<const std::size_t> rows, Context& context, OutOfFold wanted);

/// The listed rows of whatever the prediction has.
[[nodiscard]] Prediction select_rows(const Prediction& prediction, std::span<const std::size_t> rows);

/// Throws the InputError for a method that is given row weights and takes none.
[[noreturn]] void refuse_weights();

inline constexpr std::string_view blank_rows_unused = "blank_rows_unused";
/// The warning of that kind: how many rows of `y` a method that takes no blanks leaves out.
[[nodiscard]] Warning blank_rows_warning(const Targets& y);

/// n x (sum of the class counts), whatever the prediction's kind. Decision values give their sigmoids,
/// divided by each dimension's sum, and without scores the predicted class has probability 1.
[[nodiscard]] Matrix<double> probabilities_of(const Prediction& prediction, const Shape& shape);

}  // namespace mdcbench
