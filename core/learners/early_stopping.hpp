#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/support/parameters/binder.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {

/// The rows are dealt into parts, and a model is trained without each. They step together and stop together,
/// where their summed loss on the rows that they lack, weighed by evidence_of_rows, is least. So those rows
/// get honest values at no cost, and the models' mean, which has seen every row, predicts.
struct EarlyStopping {
    std::size_t patience = 1;  ///< steps after the best so far
    std::size_t parts = 4;
};

void bind_parts(ParameterBinder& bind, EarlyStopping& options);

/// The parts. A lone row is its own held-out part.
[[nodiscard]] std::vector<Split> stopping_splits(const Targets& y, const EarlyStopping& options,
                                                 std::uint64_t seed);

/// Calls step(part, number), which returns the part's held-out loss, for up to `steps` numbers from 0. Calls
/// `keep` after each step whose summed loss is the best so far, and returns how many steps led to the last
/// such.
std::size_t step_together(std::size_t parts, std::size_t steps, std::size_t patience,
                          const std::function<double(std::size_t, std::size_t)>& step,
                          const std::function<void()>& keep);

}  // namespace mdcbench
