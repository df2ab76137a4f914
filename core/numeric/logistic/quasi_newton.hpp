#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/numeric/logistic/design.hpp"

namespace mdcbench {

/// Which variables a Hessian covers, and how.
struct HessianShape {
    /// Covered in full: the bias first, and the working set of lasso variables last.
    std::vector<std::size_t> crossed;
    std::size_t working = 0;
    /// On wide data, the variables 1 to `diagonal` are taken as uncorrelated once centred.
    std::size_t diagonal = 0;

    [[nodiscard]] std::span<const std::size_t> working_set() const {
        return std::span(crossed).last(working);
    }
};

/// An estimate of the smooth part's Hessian, factorised. Variables outside its shape stay where they are.
class Hessian {
public:
    Hessian(HessianShape shape, const Moments& moments, const LogisticOptions& options);

    [[nodiscard]] const HessianShape& shape() const { return shape_; }
    /// The inverse times v.
    [[nodiscard]] std::vector<double> solve(std::span<const double> v) const;
    /// The inverse's block on the working set.
    [[nodiscard]] const Matrix<double>& working_inverse() const { return working_inverse_; }

private:
    HessianShape shape_;
    std::vector<double> means_;
    std::vector<double> inverse_spreads_;
    std::vector<double> triangle_;  // of the Cholesky factor
    Matrix<double> working_inverse_;
};

/// An inverse Hessian H: a factorised estimate, corrected by the latest steps and changes of gradient
/// (limited-memory BFGS, in the compact form of Byrd, Nocedal and Schnabel, 1994).
class QuasiNewton {
public:
    /// With `keep_steps`, the new estimate must cover every variable that the old one did.
    void restart(Hessian estimate, bool keep_steps);
    void add(std::vector<double> step, std::vector<double> change);

    [[nodiscard]] const HessianShape& shape() const { return estimate_->shape(); }
    /// H v.
    [[nodiscard]] std::vector<double> times(std::span<const double> v) const;
    /// The same for a v that is zero outside the working set, with v and the result given on that set alone.
    [[nodiscard]] std::vector<double> times_on_working_set(std::span<const double> v) const;

private:
    static constexpr std::size_t memory = 16;

    /// Two entries for each pair j: at 2 j for its step, and at 2 j + 1 for its `solved`.
    template <typename T>
    using ByPair = std::array<T, 2 * memory>;

    struct Pair {
        std::vector<double> step;
        std::vector<double> change;
        std::vector<double> solved;  // the estimate's inverse times `change`
        std::vector<double> working_step;
        std::vector<double> working_solved;
        // For this pair j and each pair i up to it: step_i.change_j and solved_i.change_j.
        std::array<double, memory> step_products;
        std::array<double, memory> solved_products;
    };
    using Part = std::vector<double> Pair::*;

    [[nodiscard]] ByPair<const double*> vectors(Part step, Part solved) const;
    [[nodiscard]] ByPair<double> products(std::span<const double> v, const ByPair<const double*>& with) const;
    void correct(std::span<double> result, std::span<const double> v,
                 const ByPair<const double*>& with) const;

    std::optional<Hessian> estimate_;
    std::vector<Pair> pairs_;
    double scale_ = 1;
};

}  // namespace mdcbench
