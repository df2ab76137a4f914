#include "core/numeric/distances.hpp"

#include "core/numeric/products.hpp"

namespace mdcbench {

std::vector<double> squared_norms(const Features& x) {
    std::vector<double> norms(x.rows());
    for (std::size_t i = 0; i < x.rows(); ++i)
        x.for_each_nonzero(i, [&](std::size_t, double value) { norms[i] += value * value; });
    return norms;
}

Matrix<double> row_products(const Features& a, const Features& b) {
    return multiply(a, transposed(b.to_dense()));
}

Matrix<double> squared_distances(const Features& a, const Features& b) {
    constexpr double round_off = 1e-14;
    const std::vector<double> left = squared_norms(a);
    const std::vector<double> right = squared_norms(b);
    Matrix<double> squares = row_products(a, b);
    for (std::size_t i = 0; i < left.size(); ++i) {
        for (std::size_t r = 0; r < right.size(); ++r) {
            const double norms = left[i] + right[r];
            const double square = norms - 2 * squares(i, r);
            squares(i, r) = square < round_off * norms ? 0 : square;
        }
    }
    return squares;
}

}  // namespace mdcbench
