#include "core/sfam/alternating.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"

namespace mdcbench {
namespace {

/// One of the three parts of the score, for all problems at once.
struct Part {
    Part(Features rows, std::size_t problems)
        : columns(std::move(rows)), weights(columns.cols(), problems), scores(columns.rows(), problems) {
        for (std::size_t i = 0; i < columns.rows(); ++i) {
            columns.for_each_nonzero(i, [&](std::size_t, double value) { lipschitz += value * value / 4; });
        }
    }

    Features columns;
    Matrix<double> weights;
    Matrix<double> scores;
    double lipschitz = 0;
};

class Alternation {
public:
    Alternation(const Features& x, const Matrix<double>& augmented, std::span<const LogisticProblem> problems,
                const SfamOptions& options)
        : problems_(problems),
          options_(options),
          width_(kernel_.padded(problems.size())),
          theta_(x, width_),
          omega_(Features(augmented), width_),
          bias_(Features(Matrix<double>(x.rows(), 1, 1.0)), width_) {}

    void round() {
        descend(theta_, others(omega_, bias_), 2 * options_.lambda);
        if (omega_.lipschitz > 0) fista(others(theta_, bias_));
        descend(bias_, others(theta_, omega_), 0);
    }

    [[nodiscard]] std::vector<LogisticFit> results() const {
        std::vector<LogisticFit> fits(problems_.size());
        const double lambda = options_.lambda;
        collect(fits, bias_, others(theta_, omega_), [](double g, double) { return std::abs(g); });
        collect(fits, theta_, others(omega_, bias_),
                [&](double g, double w) { return std::abs(g + 2 * lambda * w); });
        collect(fits, omega_, others(theta_, bias_), [&](double g, double w) {
            return w == 0 ? std::abs(g) - lambda : std::abs(g + std::copysign(lambda, w));
        });
        for (LogisticFit& fit : fits) {
            fit.iterations = 3 * options_.outer_iterations * options_.inner_iterations;
            fit.stop = fit.residual <= options_.tolerance ? Stop::converged : Stop::iteration_cap;
        }
        return fits;
    }

private:
    static Matrix<double> others(const Part& a, const Part& b) {
        Matrix<double> sum = a.scores;
        add_scaled(sum.values(), 1, b.scores.values());
        return sum;
    }

    /// The loss's gradient in `part` at `weights`, where the other parts score `rest`.
    [[nodiscard]] Matrix<double> gradient(const Part& part, const Matrix<double>& weights,
                                          const Matrix<double>& rest) const {
        constexpr std::size_t tile = 64;
        Matrix<double> residuals = multiply(part.columns, weights);
        add_scaled(residuals.values(), 1, rest.values());
        std::vector<float> curvature(tile * kernel_.lanes);
        std::vector<double> loss(2 * kernel_.lanes);
        for (std::size_t i = 0; i < residuals.rows(); i += tile) {
            for (std::size_t lane = 0; lane < width_; lane += kernel_.lanes) {
                kernel_.logistic({&residuals(i, lane), width_}, std::min(tile, residuals.rows() - i),
                                 curvature.data(), loss.data(), &loss[kernel_.lanes]);
            }
        }
        for (std::size_t lane = 0; lane < problems_.size(); ++lane) {
            for (const std::uint32_t i : problems_[lane].positives) residuals(i, lane) -= 1;
        }
        return multiply_transposed(part.columns, residuals);
    }

    void descend(Part& part, const Matrix<double>& rest, double ridge) {
        for (std::size_t t = 0; t < options_.inner_iterations; ++t) {
            Matrix<double> slope = gradient(part, part.weights, rest);
            add_scaled(slope.values(), ridge, part.weights.values());
            add_scaled(part.weights.values(), -1 / (part.lipschitz + ridge), slope.values());
        }
        part.scores = multiply(part.columns, part.weights);
    }

    void fista(const Matrix<double>& rest) {
        const double step = 1 / omega_.lipschitz;
        Matrix<double> previous = omega_.weights;
        double r_before = 1;
        double r = 1;
        for (std::size_t t = 0; t < options_.inner_iterations; ++t) {
            Matrix<double> next = omega_.weights;
            add_scaled(next.values(), (r_before - 1) / r, omega_.weights.values());
            add_scaled(next.values(), -(r_before - 1) / r, previous.values());
            add_scaled(next.values(), -step, gradient(omega_, next, rest).values());
            for (double& w : next.values())
                w = std::copysign(std::max(std::abs(w) - options_.lambda * step, 0.0), w);
            previous = std::exchange(omega_.weights, std::move(next));
            r_before = std::exchange(r, (1 + std::sqrt(1 + 4 * r * r)) / 2);
        }
        omega_.scores = multiply(omega_.columns, omega_.weights);
    }

    template <typename Violation>
    void collect(std::span<LogisticFit> fits, const Part& part, const Matrix<double>& rest,
                 const Violation& violation) const {
        const Matrix<double> slope = gradient(part, part.weights, rest);
        for (std::size_t lane = 0; lane < fits.size(); ++lane) {
            for (std::size_t j = 0; j < part.weights.rows(); ++j) {
                fits[lane].weights.push_back(part.weights(j, lane));
                fits[lane].residual =
                    std::max(fits[lane].residual, violation(slope(j, lane), part.weights(j, lane)));
            }
        }
    }

    const ProductKernels<double>& kernel_ = product_kernels<double>();
    std::span<const LogisticProblem> problems_;
    const SfamOptions& options_;
    std::size_t width_;
    Part theta_;
    Part omega_;
    Part bias_;
};

}  // namespace

std::vector<LogisticFit> fit_alternating(const Features& x, const Matrix<double>& augmented,
                                         std::span<const LogisticProblem> problems,
                                         const SfamOptions& options) {
    Alternation alternation(x, augmented, problems, options);
    for (std::size_t round = 0; round < options.outer_iterations; ++round) alternation.round();
    return alternation.results();
}

}  // namespace mdcbench
