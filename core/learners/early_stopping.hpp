#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/support/parameters/binder.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {

/// Early stopping by cross-validation. The rows are split into parts, and one model is trained without each
/// part. The models take their steps together, and all stop at the step where the sum of their validation
/// losses, weighted by evidence_of_rows, is least. That gives out-of-fold predictions for free. New rows are
/// predicted by the mean of the models.
struct EarlyStopping {
    std::size_t patience = 1;  ///< steps after the best so far
    std::size_t parts = 4;
};

void bind_parts(ParameterBinder& bind, EarlyStopping& options);

/// out_of_fold_splits, except that a single row is both trained on and tested.
[[nodiscard]] std::vector<Split> validation_splits(const Targets& y, std::uint64_t seed, std::size_t parts);

/// Calls step(part, number), which returns that model's validation loss, for up to `steps` numbers from 0.
/// Calls `keep` after each step whose summed loss is the best so far, and returns how many steps led to the
/// last such call. `patience` must be at least 1.
std::size_t step_together(std::size_t parts, std::size_t steps, std::size_t patience,
                          const std::function<double(std::size_t, std::size_t)>& step,
                          const std::function<void()>& keep);

}  // namespace mdcbench
