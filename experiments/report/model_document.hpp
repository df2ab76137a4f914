#pragma once

#include <cstddef>
#include <vector>

#include "core/model/trained_model.hpp"
#include "experiments/document/document.hpp"

namespace mdcbench {

/// What the model is and, for each target, its `top` strongest original and augmented features.
[[nodiscard]] doc::Document model_document(const TrainedModel& trained, std::size_t top);

/// The heat maps that apply to the model, with Figure::file set to a plain file name.
[[nodiscard]] std::vector<doc::Figure> model_heat_maps(const TrainedModel& trained);

}  // namespace mdcbench
