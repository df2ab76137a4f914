#pragma once

#include <string>

#include "core/model/importance.hpp"
#include "experiments/document/document.hpp"

namespace mdcbench {

/// For each target a sentence, a table of the `top` columns that matter most, and their chart, whose
/// Figure::file is a plain file name.
[[nodiscard]] doc::Document importance_document(const TrainedModel& trained, const Explained& explained,
                                                std::size_t top);

/// Every column's figures, as {"importance": {target: {column: value}}, ...}.
[[nodiscard]] std::string importance_json(const TrainedModel& trained, const Explained& explained);

}  // namespace mdcbench
