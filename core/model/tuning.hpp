#pragma once

#include <cstddef>
#include <memory>

#include "core/model/method.hpp"

// The tuner itself is make_tuned, in mdcbench/methods.hpp.

namespace mdcbench {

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
