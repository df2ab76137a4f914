#include "core/numeric/k_means.hpp"

#include "core/numeric/neighbours.hpp"

namespace mdcbench {

Matrix<double> k_means(const Features& x, std::size_t count, Random& random) {
    constexpr std::size_t most_rounds = 100;
    const std::vector<std::size_t> order = random.permutation(x.rows());
    Matrix<double> centres = x.select_rows(std::span(order).first(count)).to_dense();
    NeighbourLists owners;
    for (std::size_t round = 0; round < most_rounds; ++round) {
        NeighbourLists nearest = nearest_rows(Features(centres), x, 1);
        if (nearest == owners) break;
        owners = std::move(nearest);
        Matrix<double> sums(count, x.cols());
        std::vector<double> sizes(count);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            sizes[owners(i, 0)] += 1;
            x.for_each_nonzero(i, [&](std::size_t j, double value) { sums(owners(i, 0), j) += value; });
        }
        for (std::size_t c = 0; c < count; ++c) {
            for (std::size_t j = 0; sizes[c] > 0 && j < x.cols(); ++j) centres(c, j) = sums(c, j) / sizes[c];
        }
    }
    return centres;
}

}  // namespace mdcbench
