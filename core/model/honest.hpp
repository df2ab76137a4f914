#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "mdcbench/method.hpp"

// Fits that also predict their own training rows honestly: without resting on a row's own classes, or on
// those of its group or period. Stacks learn from such predictions, and so do a trained model's decisions.
namespace mdcbench {

enum class HoldOut {
    never,
    if_free,  ///< where the fit gives the predictions at little or no cost
    always,   ///< by cross-fitting, where it does not
};

struct HonestModel {
    std::unique_ptr<const Model> model;
    Prediction held_out;  ///< of every training row, or empty
};

/// A method of the library's own that has honest predictions of its own, or takes blank target cells.
class HonestMethod : public Method {
public:
    /// It may give no predictions whatever is asked: fit_honestly then sees to them.
    [[nodiscard]] virtual HonestModel do_fit_honestly(const Features& x, const Targets& y, HoldOut hold_out,
                                                      Context& context) const = 0;
    [[nodiscard]] virtual bool takes_blanks() const { return false; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const final {
        return do_fit_honestly(x, y, HoldOut::never, context).model;
    }
};

/// Whether `y` has blank cells and the method cannot take them.
[[nodiscard]] bool needs_whole_rows(const Method& method, const Targets& y);

/// Says how many rows such a method leaves out.
[[nodiscard]] std::string whole_rows_warning(const Targets& y);

/// The rows for such a method, with that warning. Throws InputError if there are none.
[[nodiscard]] std::vector<std::size_t> take_whole_rows(const Targets& y, Context& context);

/// The model that method.fit gives. A method that needs whole rows gets those, and a warning says so.
[[nodiscard]] HonestModel fit_honestly(const Method& method, const Features& x, const Targets& y,
                                       HoldOut hold_out, Context& context);
/// The same for a fit on the rising `rows` alone, whose model then predicts the others.
[[nodiscard]] HonestModel fit_honestly(const Method& method, const Features& x, const Targets& y,
                                       std::span<const std::size_t> rows, HoldOut hold_out, Context& context);

/// n x (sum of the class counts), whatever the prediction's kind. Decision values give their sigmoids,
/// divided by each dimension's sum, and without scores the predicted class has probability 1.
[[nodiscard]] Matrix<double> probabilities_of(const Prediction& prediction, const Shape& shape);

}  // namespace mdcbench
