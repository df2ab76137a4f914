#pragma once

#include <optional>
#include <span>

#include "core/table/class_columns.hpp"

// How the n x L probabilities of a stack's members become one. The weights are fitted on honest values.
namespace mdcbench {

/// For each dimension, p is proportional to the product over the M members of (p_m + 0.003)^w_m, divided by
/// the class shares to a power u, since each member has those in it. The weights, each from 0 to 5, minimise
/// the log loss of the rows, weighed by evidence_of_rows, plus 5 |w - 1/M|^2 + 5 u^2.
class ProductPool {
public:
    [[nodiscard]] static ProductPool fit(std::span<const Matrix<double>> honest, const Targets& y);
    [[nodiscard]] static ProductPool load(ArchiveReader& archive, const Shape& shape, std::size_t members);
    void save(ArchiveWriter& archive) const;

    [[nodiscard]] const ClassColumns& columns() const { return columns_; }
    /// q x M.
    [[nodiscard]] const Matrix<double>& weights() const { return weights_; }
    [[nodiscard]] Matrix<double> operator()(std::span<const Matrix<double>> members) const;

private:
    ProductPool(ClassColumns columns, Matrix<double> weights, std::vector<double> biases)
        : columns_(std::move(columns)), weights_(std::move(weights)), biases_(std::move(biases)) {}

    ClassColumns columns_;
    Matrix<double> weights_;
    std::vector<double> biases_;  // -u log(share), for each class
};

/// For all dimensions, (1 - w) times one member plus w times another. By steps of 0.05, w minimises
///     -sum_i mean_j log(p_ij + 0.001) - 2 log(w (1 - w)),
/// where p_ij is the probability of row i's class in dimension j. The last term keeps w near 1/2 when there
/// are few rows. If the second member is empty, w is 0.
struct MixturePool {
    double weight = 0;
    double loss = 0;

    [[nodiscard]] static MixturePool fit(const Matrix<double>& first, const Matrix<double>& second,
                                         const Targets& y, std::optional<double> given_weight);
    [[nodiscard]] Matrix<double> operator()(Matrix<double> first, const Matrix<double>& second) const;
};

}  // namespace mdcbench
