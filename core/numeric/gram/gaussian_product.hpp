#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/numeric/gram/kernel_matrix.hpp"

namespace mdcbench {

/// Multiplies by the matrix K of exp(-gamma |x - x'|^2) on the rows of x, in single precision. It holds K if
/// the kernel stores' budget has room. Else each product computes it anew, which gives the same bits.
class GaussianProduct {
public:
    GaussianProduct(const Features& x, double gamma, Context& context);

    /// K w.
    [[nodiscard]] Matrix<double> times(const Matrix<double>& w) const;

private:
    /// K is cut into tiles that fit in the cache. These give the one that starts at this row and column.
    void compute_tile(std::size_t row, std::size_t column, float* tile) const;
    [[nodiscard]] float* held_tile(std::size_t row, std::size_t column) const;

    KernelMatrix kernel_;
    std::vector<std::uint32_t> rows_;
    std::size_t tiles_across_;
    std::shared_ptr<float> held_;
};

}  // namespace mdcbench
