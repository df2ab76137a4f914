#pragma once

#include <cstddef>
#include <memory>

#include "core/numeric/gram/points.hpp"
#include "mdcbench/context.hpp"

namespace mdcbench {

/// The squared distances between all rows of x, in single precision, from which every kernel on them follows.
/// It holds the whole matrix if the budget has room. Else its users compute blocks from the points, which
/// gives the same bits.
class KernelStore {
public:
    /// The store that the units of a fold share. passes: about how many times this caller will read the whole
    /// matrix. It is not held if that is cheaper.
    [[nodiscard]] static std::shared_ptr<const KernelStore> of(const Features& x, double passes,
                                                               Context& context);

    /// The bytes that all stores of the process may hold together. Zero restores the default: a quarter of
    /// the memory, and at most 3 GB for each thread. For tests and benchmarks.
    static void set_budget(std::size_t bytes);
    /// Room for `count` numbers, which counts against that budget while it lives; or null.
    [[nodiscard]] static std::shared_ptr<float> room_for(std::size_t count);

    [[nodiscard]] const Points<float>& points() const { return *points_; }
    /// Null if the matrix is not held.
    [[nodiscard]] Rows<const float> held() const { return {matrix_.get(), stride_}; }
    /// Whether a wide block is read from the matrix in less time than it is computed.
    [[nodiscard]] bool is_quicker_to_read() const;

private:
    void hold();

    std::shared_ptr<const Points<float>> points_;
    std::shared_ptr<float> matrix_;
    std::size_t stride_ = 0;
};

}  // namespace mdcbench
