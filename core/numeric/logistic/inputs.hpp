#pragma once

#include <optional>
#include <span>

#include "mdcbench/features.hpp"

namespace mdcbench {

/// The rows (x_i, extra_i) of a logistic fit, which the caller owns.
struct LogisticInputs {
    const Features& x;            ///< n x d
    const Matrix<double>& extra;  ///< n x e, or empty
    /// The rows to take, if not all. They are numbered as they are listed.
    std::optional<std::span<const std::size_t>> chosen = std::nullopt;

    [[nodiscard]] std::size_t rows() const { return chosen ? chosen->size() : x.rows(); }
    [[nodiscard]] std::size_t source_of(std::size_t i) const { return chosen ? (*chosen)[i] : i; }
};

}  // namespace mdcbench
