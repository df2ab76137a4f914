#pragma once

#include <cstddef>
#include <memory>

#include "core/metrics/metric.hpp"
#include "core/model/method.hpp"

// The tuner itself is make_tuned, in mdcbench/methods.hpp.

namespace mdcbench {

/// How to choose among candidates by inner folds of the training rows.
struct Tuning {
    std::size_t folds = 5;
    const Metric* metric = nullptr;
    bool stratified = false;
    std::size_t rows = 0;  ///< the size of the sample to choose on; 0 for all rows
};

/// What a tuned method's fit gives: the model of the candidate that won.
class TunedModel final : public ModelWrapper {
public:
    TunedModel(std::size_t choice, std::shared_ptr<const Model> model)
        : ModelWrapper(std::move(model)), choice_(choice) {}

    /// The winner's place among the candidates.
    [[nodiscard]] std::size_t choice() const { return choice_; }
    void save(ArchiveWriter& archive) const override;

private:
    std::size_t choice_;
};

/// Model::predict for a prediction that is about to be scored, and may come from a user's code. Throws
/// std::runtime_error unless it has a valid class, and scores of its kind, for each row and target of
/// `shape`.
[[nodiscard]] Prediction checked_prediction(const Model& model, const Features& x, const Shape& shape,
                                            Context& context);

}  // namespace mdcbench
