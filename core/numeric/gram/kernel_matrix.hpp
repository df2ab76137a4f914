#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/numeric/aligned.hpp"
#include "core/numeric/gram/store.hpp"

namespace mdcbench {

/// A kernel K on the rows of a store. An SVM reads it as the dissimilarities D_ij = (K_ii + K_jj) / 2 - K_ij.
/// With a free bias, -D gives the same classifier as K. D follows from the distance alone, and single
/// precision keeps more of it where K is near 1.
class KernelMatrix {
public:
    /// gamma: of the kernel exp(-gamma |x - x'|^2), or 0 for the linear kernel.
    /// inputs: the store's rows, perhaps with further columns, which only add a term to its distances.
    KernelMatrix(std::shared_ptr<const KernelStore> store, const Features& inputs, double gamma);

    /// sums[j] += the sum over k of factors[k] D(rows[k], columns[j]).
    void add_rows(RowIds rows, std::span<const double> factors, RowIds columns, std::span<double> sums) const;
    /// The multiply-adds for one entry of the linear kernel, which is never held. It is 0 for any other.
    [[nodiscard]] double linear_cost() const { return gamma_ == 0 ? doubles_->cost() : 0; }
    /// The inputs of the linear kernel; null for any other.
    [[nodiscard]] const Features* linear_inputs() const {
        return linear_inputs_ ? &*linear_inputs_ : nullptr;
    }

private:
    friend class CompactCopy;
    friend class GaussianProduct;

    /// Whether distances to this many columns are read from the store. If not, computing them is quicker.
    [[nodiscard]] bool reads(std::size_t columns) const;
    /// A block of distances has a part that is computed, and perhaps one that is read. Rows of `out` are
    /// padded to whole panels.
    void compute(RowIds rows, RowIds columns, bool will_read, Rows<float> out) const;
    void read(std::size_t row, RowIds columns, float* out) const;

    std::shared_ptr<const KernelStore> store_;
    Rows<const float> held_{};
    std::optional<Points<float>> appended_;
    // All inputs in double precision, for the linear kernel and if is_precise_.
    std::optional<Points<double>> doubles_;
    std::optional<Features> linear_inputs_;
    bool is_precise_ = false;  // single precision would lose the distances between near rows
    double precise_factor_ = 1;
    float gamma_ = 0;  // for the distances as `compute` and `read` give them
};

/// D among a few rows, each row of it finished when it is first read. It reuses its memory.
class CompactCopy {
public:
    explicit CompactCopy(const KernelMatrix& source) : source_(source) {}

    /// Turns to these rows, unless it is at them already.
    void open(RowIds rows);
    /// The number of rows, padded to a multiple of 16.
    [[nodiscard]] std::size_t width() const { return (rows_.size() + 15) / 16 * 16; }
    [[nodiscard]] const float* row(std::size_t at) {
        if (is_finished_[at] == 0) finish(at);
        return &values_[at * stride_];
    }

private:
    void finish(std::size_t at);

    const KernelMatrix& source_;
    std::vector<std::uint32_t> rows_;
    bool reads_ = false;
    std::size_t stride_ = 0;
    AlignedVector<float> values_;
    std::vector<char> is_finished_;
};

}  // namespace mdcbench
