#pragma once

#include <memory>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/neighbours.hpp"
#include "mdcbench/method.hpp"

namespace mdcbench {

/// For each row of f, a row for each of the k nearest distinct rows that differ from it; fewer if there are
/// few.
[[nodiscard]] NeighbourLists nearest_distinct_rows(const Matrix<double>& f, std::size_t k);

/// The M with M P^-1 M = Q, where P = pinv(own) + ridge I and Q = neighbours + ridge I.
[[nodiscard]] Matrix<double> dlem_metric(const Matrix<double>& own, Matrix<double> neighbours, double ridge);

struct DlemOptions {
    std::size_t k = 6;
    double lambda = 1;
    double gamma = 10;
    double mu = 1;
    std::size_t rounds = 3;
};

/// Decomposed label encoding (Jia and Zhang, 2023). F is the duels' codes, smoothed. From M = I, each round
/// solves
///     gamma Theta + 2 G Theta M = 2 F M,
/// and then sets the metric M by the scatter of G Theta around F and around the nearest other rows of F, with
/// a ridge of mu m. The duels vote by sum_i g(x, x_i) Theta_i.
[[nodiscard]] std::unique_ptr<const Method> make_dlem(const DlemOptions& options = {});

}  // namespace mdcbench
