#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/numeric/gram/gaussian_product.hpp"
#include "mdcbench/method.hpp"

// The model of a kernel regression, for DLEM, SLEM and LEAD. g(x, x') = exp(-|x - x'|^2 / (2 sigma^2)), and G
// is the m x m matrix of the kernel on the training rows.

namespace mdcbench {

/// The sample standard deviation of the distances between all pairs of the first 2000 rows; 1 if they have
/// none.
[[nodiscard]] double kernel_width(const Features& x);

/// The factor of a matrix made from a kernel, which has none only if round-off has spoilt it.
template <typename Factor>
[[nodiscard]] Factor factor_or_throw(std::optional<Factor> factor) {
    if (factor) return std::move(*factor);
    throw std::runtime_error(
        "the kernel matrix cannot be factorised; scale the features or raise the penalty");
}

enum class KernelForm {
    gaussian,
    /// (x.x' + g) / 2. The origin of x is left open, so this serves only a model with a free bias.
    half_linear,
};

/// The training rows, with their kernel.
class KernelRows {
public:
    KernelRows(const Features& x, KernelForm form);
    [[nodiscard]] static KernelRows load(ArchiveReader& archive, const Shape& shape, KernelForm form);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] std::size_t size() const { return rows_.rows(); }
    [[nodiscard]] double gamma() const { return 0.5 / (sigma_ * sigma_); }
    /// For messages.
    [[nodiscard]] std::string name() const {
        return "a kernel on " + std::to_string(size()) + " training rows";
    }
    [[nodiscard]] std::vector<double> diagonal() const;
    /// A part of G, in double precision.
    [[nodiscard]] Matrix<double> block(RowIds rows, RowIds columns) const;
    /// G w, given the matrix of g on the training rows.
    [[nodiscard]] Matrix<double> times(const GaussianProduct& gaussian, const Matrix<double>& w) const;
    /// sum_i kernel(x, x_i) weights_i for each row x, where `weights` has m rows.
    [[nodiscard]] Matrix<double> expand(const Features& x, const Matrix<double>& weights) const;
    /// Reads such weights, with this many columns.
    [[nodiscard]] Matrix<double> load_weights(ArchiveReader& archive, std::size_t columns) const;

private:
    KernelRows(KernelForm form, std::vector<double> origin, Features rows, double sigma);

    /// The kernel between the listed training rows and rows of x, which has been moved and is `points`.
    [[nodiscard]] Matrix<double> against(RowIds rows, const Features& x, const Points<double>& points,
                                         RowIds columns) const;

    KernelForm form_;
    std::vector<double> origin_;  // of the linear part; empty if the rows stay where they are
    Features rows_;
    double sigma_;
    std::vector<double> centre_ = centre_of(rows_);
    Points<double> points_{rows_, centre_};
};

}  // namespace mdcbench
