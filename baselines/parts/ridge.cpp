#include "baselines/parts/ridge.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"

namespace mdcbench {
namespace {

constexpr double ridge_tolerance = 1e-12;
constexpr std::size_t ridge_max_steps = 5000;

/// a += b diag(factors).
void add_scaled_columns(Matrix<double>& a, std::span<const double> factors, const Matrix<double>& b) {
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < factors.size(); ++j) a(i, j) += factors[j] * b(i, j);
    }
}

std::optional<Cholesky> factor_with_middle_penalty(Matrix<double> gram, std::span<const double> penalties) {
    const auto [least, most] = std::minmax_element(penalties.begin(), penalties.end());
    add_to_diagonal(gram, std::sqrt(*least) * std::sqrt(*most));
    return Cholesky::of(std::move(gram));
}

/// a / b for the open columns, and 0 for the others.
std::vector<double> open_ratios(std::vector<double> a, const std::vector<double>& b,
                                const std::vector<bool>& open) {
    for (std::size_t j = 0; j < a.size(); ++j) a[j] = open[j] && b[j] > 0 ? a[j] / b[j] : 0;
    return a;
}

}  // namespace

RidgeSolver::RidgeSolver(const RegressionDesign& design, std::size_t narrow_limit) : design_(design) {
    if (design.cols() <= narrow_limit) gram_ = design.gram();
}

Matrix<double> RidgeSolver::gram_times(const Matrix<double>& w) const {
    if (gram_ && gram_->values().size() < 2 * design_.entries()) return multiply(*gram_, w);
    return design_.transposed_times(design_.times(w));
}

Matrix<double> RidgeSolver::solve(const Matrix<double>& b, std::span<const double> penalties,
                                  Context& context) const {
    Matrix<double> w(b.rows(), b.cols());
    if (b.empty()) return w;
    const std::optional<Cholesky> factor =
        gram_ ? factor_with_middle_penalty(*gram_, penalties) : std::nullopt;
    const std::vector<double> start = column_products(b, b);
    Matrix<double> residual = b;
    Matrix<double> direction = w;
    std::vector<double> previous(b.cols());
    std::vector<bool> open(b.cols());
    for (std::size_t step = 0; step < ridge_max_steps; ++step) {
        const std::vector<double> left = column_products(residual, residual);
        for (std::size_t j = 0; j < open.size(); ++j) {
            open[j] = finite_or_throw(left[j]) > ridge_tolerance * ridge_tolerance * start[j];
        }
        if (std::find(open.begin(), open.end(), true) == open.end()) return w;

        Matrix<double> next = factor ? factor->solve(residual) : residual;
        const std::vector<double> current = column_products(residual, next);
        add_scaled_columns(next, open_ratios(current, previous, open), direction);
        direction = std::move(next);
        previous = current;

        Matrix<double> image = gram_times(direction);
        add_scaled_columns(image, penalties, direction);
        std::vector<double> lengths = open_ratios(current, column_products(direction, image), open);
        add_scaled_columns(w, lengths, direction);
        for (double& length : lengths) length = -length;
        add_scaled_columns(residual, lengths, image);
    }
    context.warn("a ridge regression stopped at its limit of " + std::to_string(ridge_max_steps) +
                 " steps; a larger penalty makes it converge sooner");
    return w;
}

Matrix<double> RidgeSolver::solve(const Matrix<double>& b, double penalty, Context& context) const {
    return solve(b, std::vector<double>(b.cols(), penalty), context);
}

}  // namespace mdcbench
