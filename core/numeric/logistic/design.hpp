#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/numeric/aligned.hpp"
#include "core/numeric/logistic/solver.hpp"

namespace mdcbench {

/// The second derivative of the loss in each row's score.
struct RowCurvature {
    const float* values;
    std::size_t stride;  ///< 0 if all rows have the same

    [[nodiscard]] float operator[](std::size_t row) const { return values[row * stride]; }
};

/// The sum over rows of log(1 + exp(w.z_i)), and its derivatives, for several w. No label enters
/// here: the labels' share of the objective is linear in w.
struct Evaluation {
    std::vector<double> losses;
    Matrix<double> gradients;        ///< a row for each w
    AlignedVector<float> curvature;  ///< in panels of rows x lanes
    std::size_t rows = 0;
    std::size_t lanes = 1;

    [[nodiscard]] RowCurvature curvature_of(std::size_t at) const {
        return {&curvature[at / lanes * rows * lanes + at % lanes], lanes};
    }
};

/// Estimates of sum_i c_i z_i z_i', for curvatures c.
struct Moments {
    Matrix<double> cross;         ///< the lower triangle, on the variables asked for
    std::vector<double> sums;     ///< sum_i c_i z_ij, for every variable; empty unless asked for
    std::vector<double> squares;  ///< sum_i c_i z_ij^2, likewise
};

enum class Precision { float32, float64 };

/// The rows z_i = (1, x_i, extra_i), laid out for the kernels: well-filled columns in a dense panel,
/// the rest sparse, and sparse 0/1 columns without values. The layout follows the numbers, not their storage.
/// Every sum over the rows takes each times its weight.
class Design {
public:
    [[nodiscard]] static std::unique_ptr<const Design> make(const LogisticInputs& inputs,
                                                            Precision precision);
    virtual ~Design() = default;

    [[nodiscard]] virtual Precision precision() const = 0;
    [[nodiscard]] virtual std::size_t rows() const = 0;
    [[nodiscard]] virtual std::size_t variables() const = 0;
    /// The entries that one pass reads.
    [[nodiscard]] virtual std::size_t entries() const = 0;

    /// The sum of z_i over the listed rows.
    [[nodiscard]] virtual std::vector<double> sum_of(std::span<const std::uint32_t> listed) const = 0;
    /// The sum of z_i over all rows.
    [[nodiscard]] virtual const std::vector<double>& totals() const = 0;

    /// One pass over the rows for all the given w; a short w has zeros for its missing variables.
    virtual void evaluate(std::span<const std::span<const double>> weights, Evaluation& result) const = 0;

    /// Uses about `sample` rows, drawn in proportion to curvature times leverage and weighted to be unbiased.
    [[nodiscard]] virtual Moments moments(RowCurvature curvature, std::span<const std::size_t> crossed,
                                          bool with_diagonal, std::size_t sample) const = 0;
};

}  // namespace mdcbench
