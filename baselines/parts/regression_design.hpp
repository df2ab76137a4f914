#pragma once

#include <vector>

#include "mdcbench/features.hpp"

namespace mdcbench {

struct DesignForm {
    bool centred = false;   ///< each feature less its mean
    bool constant = false;  ///< a last column of ones
};

/// The design matrix D of a linear model. Sparse features stay sparse: their means enter as a
/// rank-one correction of each product.
class RegressionDesign {
public:
    RegressionDesign(const Features& x, DesignForm form);

    [[nodiscard]] std::size_t rows() const { return x_.rows(); }
    [[nodiscard]] std::size_t cols() const { return x_.cols(); }
    /// How many numbers it stores.
    [[nodiscard]] std::size_t entries() const {
        return x_.sparse() != nullptr ? x_.sparse()->values.size() : rows() * cols();
    }

    /// D w, for w: cols x l.
    [[nodiscard]] Matrix<double> times(const Matrix<double>& w) const;
    /// D' r, for r: rows x l.
    [[nodiscard]] Matrix<double> transposed_times(const Matrix<double>& r) const;
    /// D' D.
    [[nodiscard]] Matrix<double> gram() const;

    /// The l biases with which the rows of w that belong to features give D w on the raw features.
    [[nodiscard]] std::vector<double> biases(const Matrix<double>& w) const;

private:
    Features x_;
    bool constant_;
    std::vector<double> means_;  // one per column; 0 where nothing is taken off
    bool implicit_means_;        // whether x_ still has them in it
};

}  // namespace mdcbench
