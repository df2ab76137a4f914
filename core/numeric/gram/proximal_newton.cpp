#include "core/numeric/gram/proximal_newton.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/panel_cholesky.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// Where the function `falling` passes 0 between `low` and `high`.
double bisect(double low, double high, int halvings, const auto& falling) {
    for (; halvings > 0; --halvings) {
        const double middle = std::midpoint(low, high);
        (falling(middle) > 0 ? low : high) = middle;
    }
    return std::midpoint(low, high);
}

double spread_of(const std::vector<double>& values) {
    return std::ranges::max(values) - std::ranges::min(values);
}

/// (I + sigma A'A)^-1 g, by the smaller of A'A and A A'.
std::optional<Matrix<double>> solve_shifted(const Matrix<double>& a, double sigma, Matrix<double> g) {
    const bool tall = a.rows() > a.cols();
    const Matrix<double> wide = tall ? transposed(a) : a;
    const auto factor = PanelCholesky::of(wide.rows(), [&](std::size_t first, std::size_t count) {
        Matrix<double> columns =
            multiply(row_range(wide, first, wide.rows() - first), transposed(row_range(wide, first, count)));
        for (std::size_t k = 0; k < count; ++k) columns(k, k) += 1 / sigma;
        return columns;
    });
    if (!factor) return std::nullopt;
    if (tall) {
        scale(g, 1 / sigma);
        return factor->solve(std::move(g));
    }
    add_scaled(g, -1, multiply_transposed(a, factor->solve(multiply(a, g))));
    return g;
}

class ProximalNewton {
public:
    ProximalNewton(const Features& x, const SvmDual& dual)
        : x_(x),
          now_(dual),
          anchor_(dual.coefficients),
          gradient_(x.cols(), 1),
          sigma_(5 * spread_of(dual.bounds)) {}

    std::vector<double> solve(double tolerance) {
        constexpr int most_steps = 500;
        for (int step = 0; step < most_steps; ++step) {
            stop_point();
            update_coefficients();
            std::vector<double> moves = now_.coefficients;
            add_scaled(moves, -1, anchor_);
            // The violation has two parts: the pull of the anchor, and the errors' distance from those of c.
            if (spread_of(moves) / sigma_ < tolerance / 2) {
                if (spread_of(products(gradient_)) < tolerance / 2) return now_.coefficients;
            } else if (inner_product(gradient_, gradient_) < dot(moves, moves) / sigma_) {
                anchor_ = now_.coefficients;
                sigma_ *= 4;
                continue;
            }
            if (!newton_step()) break;
        }
        return anchor_;
    }

private:
    /// Each variable's row times a column of weights.
    [[nodiscard]] std::vector<double> products(const Matrix<double>& weights) const {
        const Matrix<double> all = multiply(x_, weights);
        return mapped(now_.rows, [&](std::uint32_t row) { return all(row, 0); });
    }

    /// It also takes the bias off the errors, which keeps their precision where sigma multiplies them.
    [[nodiscard]] std::vector<double> coefficients_at(std::vector<double>& errors) const {
        std::vector<double> c(errors.size());
        const double bias = bisect(std::ranges::min(errors), std::ranges::max(errors), 64, [&](double b) {
            for (std::size_t i = 0; i < c.size(); ++i)
                c[i] = std::clamp(anchor_[i] + sigma_ * (errors[i] - b), now_.lowest(i), now_.highest(i));
            return std::accumulate(c.begin(), c.end(), 0.0);
        });
        for (double& error : errors) error -= bias;
        return c;
    }

    void update_coefficients() {
        std::vector<double> c = coefficients_at(now_.errors);
        for (std::size_t i = 0; i < c.size(); ++i) {
            const double move = c[i] - now_.coefficients[i];
            if (move == 0) continue;
            x_.for_each_nonzero(now_.rows[i],
                                [&](std::size_t j, double value) { gradient_(j, 0) -= move * value; });
        }
        now_.coefficients = std::move(c);
    }

    /// Moves the weights to the least objective along Newton's direction, or says that it cannot.
    bool newton_step() {
        constexpr std::size_t most_entries = std::size_t{1} << 25U;
        std::vector<std::size_t> free;
        for (std::size_t i = 0; i < now_.size(); ++i) {
            if (now_.can_rise(i) && now_.can_fall(i)) free.push_back(now_.rows[i]);
        }
        if (free.size() * x_.cols() > most_entries) return false;
        std::optional<Matrix<double>> direction = gradient_;
        if (!free.empty()) {
            Matrix<double> a = x_.select_rows(free).to_dense();
            add_to_rows(a, -1 / static_cast<double>(free.size()), column_sums(a));
            direction = solve_shifted(a, sigma_, gradient_);
        }
        if (!direction) return false;

        const std::vector<double> rises = products(*direction);
        const auto descent_at = [&](double length) {
            std::vector<double> errors = now_.errors;
            add_scaled(errors, length, rises);
            std::vector<double> changes = coefficients_at(errors);
            add_scaled(changes, -1, now_.coefficients);
            return inner_product(gradient_, *direction) - length * inner_product(*direction, *direction) -
                   dot(changes, rises);
        };
        const double length = descent_at(1) >= 0 ? 1 : bisect(0, 1, 20, descent_at);
        add_scaled(now_.errors, length, rises);
        add_scaled(gradient_, -length, *direction);
        return true;
    }

    const Features& x_;
    SvmDual now_;                 // c, and the errors of w
    std::vector<double> anchor_;  // c0
    Matrix<double> gradient_;     // w - X'c
    double sigma_;
};

}  // namespace

std::vector<double> proximal_newton(const Features& x, const SvmDual& dual, double tolerance) {
    return ProximalNewton(x, dual).solve(tolerance);
}

}  // namespace mdcbench
