#include "core/numeric/conjugate_gradients.hpp"

#include <algorithm>

#include "core/numeric/linear_algebra.hpp"

namespace mdcbench {
namespace {

/// a / b for the open columns, and 0 for the others.
std::vector<double> open_ratios(std::vector<double> a, const std::vector<double>& b,
                                const std::vector<bool>& open) {
    for (std::size_t j = 0; j < a.size(); ++j) a[j] = open[j] && b[j] > 0 ? a[j] / b[j] : 0;
    return a;
}

}  // namespace

ColumnSolutions conjugate_gradients(const ColumnMap& times, const Matrix<double>& b,
                                    const ConjugateGradientOptions& options) {
    Matrix<double> x(b.rows(), b.cols());
    const std::vector<double> start = column_products(b, b);
    Matrix<double> residual = b;
    Matrix<double> direction = x;
    std::vector<double> previous(b.cols());
    std::vector<bool> open(b.cols());
    for (std::size_t step = 0; step < options.max_steps; ++step) {
        const std::vector<double> left = column_products(residual, residual);
        for (std::size_t j = 0; j < open.size(); ++j) {
            open[j] = finite_or_throw(left[j]) > options.tolerance * options.tolerance * start[j];
        }
        if (std::find(open.begin(), open.end(), true) == open.end()) return {std::move(x)};

        Matrix<double> next = options.preconditioner ? options.preconditioner(residual) : residual;
        const std::vector<double> current = column_products(residual, next);
        add_scaled_columns(next, open_ratios(current, previous, open), direction);
        direction = std::move(next);
        previous = current;

        const Matrix<double> image = times(direction);
        std::vector<double> lengths = open_ratios(current, column_products(direction, image), open);
        add_scaled_columns(x, lengths, direction);
        for (double& length : lengths) length = -length;
        add_scaled_columns(residual, lengths, image);
    }
    return {std::move(x), false};
}

}  // namespace mdcbench
