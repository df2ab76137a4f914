#pragma once

#include <cstdint>
#include <vector>

#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/logistic/solver.hpp"

namespace mdcbench {

/// The storage behind Design. Variables are renumbered into slots: the bias and the other dense ones first,
/// then the flipped ones. A flipped variable is 0/1 and mostly 1, so `ones` holds 1 minus it, which is
/// sparse.
template <typename T>
struct Layout {
    struct Sparse {
        std::vector<std::size_t> starts;
        std::vector<std::uint32_t> slots;
        std::vector<T> values;  ///< empty if all are 1

        [[nodiscard]] SparseView<T> view(std::size_t first, std::size_t count) const {
            return {&starts[first], slots.data(), values.empty() ? nullptr : values.data(), count};
        }
    };

    explicit Layout(const LogisticInputs& inputs);

    /// Calls visit(slot, value) for the sparse entries of row i.
    template <typename Visit>
    void for_each_sparse(std::size_t i, const Visit& visit) const {
        for (std::size_t e = ones.starts[i]; e < ones.starts[i + 1]; ++e) visit(ones.slots[e], T{1});
        for (std::size_t e = others.starts[i]; e < others.starts[i + 1]; ++e)
            visit(others.slots[e], others.values[e]);
    }

    [[nodiscard]] bool is_flipped(std::size_t slot) const {
        return slot >= dense.cols() && slot < flipped_end;
    }

    std::vector<std::uint32_t> slot_of;
    std::size_t flipped_end = 0;
    Matrix<T> dense;
    Sparse ones;
    Sparse others;
};

}  // namespace mdcbench
