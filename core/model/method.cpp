#include "mdcbench/method.hpp"

#include <stdexcept>

#include "core/model/honest.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {

std::vector<std::size_t> Shape::score_offsets() const {
    std::vector<std::size_t> offsets{0};
    for (const std::size_t count : class_counts) offsets.push_back(offsets.back() + count);
    return offsets;
}

Prediction Model::predict(const Features& x, Context& context) const {
    if (x.cols() != shape_.features) {
        throw std::invalid_argument("the model takes " + std::to_string(shape_.features) + " features, not " +
                                    std::to_string(x.cols()));
    }
    Prediction prediction;
    with_team([&] { prediction = do_predict(x, context); });
    return prediction;
}

Prediction Model::predict(const Features& x) const {
    Context context;
    return predict(x, context);
}

std::unique_ptr<const Model> Method::fit(const Features& x, const Targets& y, Context& context) const {
    if (x.rows() != y.rows()) throw std::invalid_argument("the features and targets differ in their rows");
    if (y.rows() == 0 || y.dimensions() == 0) throw std::invalid_argument("a fit needs a row and a target");
    if (needs_whole_rows(*this, y)) return fit_honestly(*this, x, y, HoldOut::never, context).model;
    std::unique_ptr<const Model> model;
    with_team([&] { model = do_fit(x, y, context); });
    return model;
}

std::unique_ptr<const Model> Method::fit(const Features& x, const Targets& y) const {
    Context context;
    return fit(x, y, context);
}

}  // namespace mdcbench
