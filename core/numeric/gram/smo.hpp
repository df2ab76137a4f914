#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/numeric/gram/kernel_matrix.hpp"

// The dual of a two-class SVM with a free bias. With y_i = +1 or -1 and c_i = alpha_i y_i, it minimises
//     c'K c / 2 - y'c,    where sum_i c_i = 0 and c_i lies between 0 and y_i cost_i.
// Let e = y - K c be the errors. Like LIBSVM, it stops when no variable that can rise has an error that is
// `tolerance` above that of one which can fall, or after max(10^7, 100 n) steps.
//
// A step moves two variables, chosen by second-order gain (Fan, Chen and Lin, 2005). Steps are taken within a
// working set whose kernel stays in the cache, in single precision. All errors then follow in double
// precision, in one pass over the kernel's rows of the variables that moved. Variables that seem settled are
// set aside, and checked before the end. With the linear kernel, a problem that takes many steps is finished
// by proximal_newton.

namespace mdcbench {

struct SvmDual {
    std::vector<std::uint32_t> rows;  ///< of the kernel
    std::vector<double> bounds;       ///< y_i cost_i: none is 0, and both signs occur
    std::vector<double> coefficients;
    std::vector<double> errors;

    void clear();
    void add(std::uint32_t row, double bound, double coefficient, double error);
    [[nodiscard]] std::size_t size() const { return rows.size(); }
    // max(bound, 0) and min(bound, 0), without a branch.
    [[nodiscard]] double highest(std::size_t i) const { return bounds[i] / 2 + std::abs(bounds[i]) / 2; }
    [[nodiscard]] double lowest(std::size_t i) const { return bounds[i] / 2 - std::abs(bounds[i]) / 2; }
    [[nodiscard]] bool can_rise(std::size_t i) const { return coefficients[i] < highest(i); }
    [[nodiscard]] bool can_fall(std::size_t i) const { return coefficients[i] > lowest(i); }
};

/// Solves one problem after another on one kernel, and reuses its memory.
class Smo {
public:
    Smo(const KernelMatrix& kernel, double tolerance)
        : kernel_(kernel), tolerance_(tolerance), copy_(kernel) {}

    struct Outcome {
        double bias;  ///< a row's decision value is bias - sum_i c_i D(row, i)
        bool converged;
    };
    /// `dual` must start with errors that fit its coefficients, such as y and 0. Throws std::runtime_error on
    /// an overflow.
    Outcome solve(SvmDual& dual);

private:
    struct Extremes;

    bool solve_within(SvmDual& dual, std::size_t steps);
    bool solve_few(SvmDual& dual);
    bool solve(SvmDual& dual, double tolerance);
    bool solve_unsettled(SvmDual& dual, const Extremes& extremes, double tolerance);
    void choose_working_set(const SvmDual& dual, const Extremes& extremes, std::size_t size);
    void optimise(const SvmDual& dual, const Extremes& extremes, double tolerance);
    void update_errors(SvmDual& dual);

    const KernelMatrix& kernel_;
    double tolerance_;
    std::size_t steps_left_ = 0;

    // The working set.
    std::vector<std::uint32_t> places_;  // in the problem, rising
    std::vector<std::uint32_t> rows_;
    std::vector<double> coefficients_;
    CompactCopy copy_;
    AlignedVector<float> lanes_;
    AlignedVector<double> sums_;
};

}  // namespace mdcbench
