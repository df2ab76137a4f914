#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "mdcbench/targets.hpp"

namespace mdcbench {

inline constexpr std::size_t cross_fit_parts = 3;

/// One part of the training rows, held out from the others.
struct InnerFold {
    std::vector<std::size_t> rest;
    std::vector<std::size_t> held;
    Targets y;                         ///< of the rest
    std::vector<std::size_t> columns;  ///< where each class that the rest have is among all L columns
};

/// n x L probabilities, each from a fit that did not see its row. The rows are dealt into random
/// parts, and predict(fold) gives held.size() x columns.size(); a class that the rest lack gets 0.
[[nodiscard]] Matrix<double> cross_fit(const Targets& y, std::uint64_t seed,
                                       const std::function<Matrix<double>(const InnerFold&)>& predict);

}  // namespace mdcbench
