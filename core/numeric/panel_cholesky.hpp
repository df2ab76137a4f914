#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "mdcbench/matrix.hpp"

namespace mdcbench {

/// The factorisation A = L L' of a large symmetric positive definite matrix, in panels of columns. A is never
/// held, and L takes half a square. Nearly all of the n^3 / 3 operations run in the product kernels, which
/// use the vector instructions of the CPU at hand, as Eigen's cannot in a portable build.
class PanelCholesky {
public:
    /// Gives `count` columns of A from column `first` on, without the rows above row `first`.
    using Columns = std::function<Matrix<double>(std::size_t first, std::size_t count)>;

    /// Empty if A is not positive definite to working precision.
    [[nodiscard]] static std::optional<PanelCholesky> of(std::size_t n, const Columns& columns);
    [[nodiscard]] static double bytes(std::size_t n);

    /// A^-1 b.
    [[nodiscard]] Matrix<double> solve(Matrix<double> b) const;

private:
    struct Panel {
        Matrix<double> inverse;  ///< of its block on the diagonal of L
        Matrix<double> below;    ///< minus the rest of its columns
    };

    /// Takes from the next columns of A what the panels so far account for.
    void reduce(Matrix<double>& columns) const;

    std::vector<Panel> panels_;
};

}  // namespace mdcbench
