#pragma once

#include <span>

#include "core/table/class_columns.hpp"

namespace mdcbench {

/// Makes one n x L matrix of probabilities out of those of a stack's members, by a logarithmic opinion pool.
///
/// For each dimension, p is proportional to the product over the M members of (p_m + s)^w_m, divided by
/// the class shares to a power u, since each member has those in it. The weights, each from 0 to 5, minimise
/// the log loss of the rows, weighed by evidence_of_rows, plus 5 |w - 1/M|^2 + 5 u^2. The softening s is
/// 0.003, or less if that would add more than `softening_in_all` to the dimension's classes together.
class Pool {
public:
    static constexpr double any_softening = 1e9;

    [[nodiscard]] static Pool fit(std::span<const Matrix<double>> out_of_fold, const Targets& y,
                                  double softening_in_all = any_softening);
    /// With the same given weights for every dimension, and u = 0.
    [[nodiscard]] static Pool with_weights(std::span<const double> weights, const Targets& y);
    [[nodiscard]] static Pool load(ArchiveReader& archive, const Shape& shape, std::size_t members);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] const ClassColumns& columns() const { return columns_; }
    /// A member's weight, in the mean over the dimensions.
    [[nodiscard]] double mean_weight(std::size_t member) const;
    [[nodiscard]] Matrix<double> operator()(std::span<const Matrix<double>> members) const;

    double softening_in_all = any_softening;  ///< `save` leaves it to the pool's owner

private:
    Pool(ClassColumns columns, Matrix<double> weights, std::vector<double> biases)
        : columns_(std::move(columns)), weights_(std::move(weights)), biases_(std::move(biases)) {}

    ClassColumns columns_;
    Matrix<double> weights_;
    std::vector<double> biases_;  // -u log(share), for each class
};

}  // namespace mdcbench
