#include "core/sfam/alternating.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/momentum.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "core/sfam/selective_model.hpp"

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
        fista(options_.inner_iterations, 0, std::vector<bool>(problems_.size()));
        descend(bias_, others(theta_, omega_), 0);
    }

    /// A round of the authors' program, for the problems that are not `resting`.
    void authors_round(const std::vector<bool>& resting) {
        constexpr std::size_t fista_steps = 50;
        constexpr double least_move = 0.01;
        minimise_smooth_parts(resting);
        fista(fista_steps, least_move, resting);
    }

    /// b, theta and omega of one problem.
    [[nodiscard]] std::vector<double> weights(std::size_t lane) const {
        std::vector<double> all;
        for (const Part* part : {&bias_, &theta_, &omega_}) {
            for (std::size_t j = 0; j < part->weights.rows(); ++j) all.push_back(part->weights(j, lane));
        }
        return all;
    }

    /// Whether each training row scores above 0 in one problem.
    [[nodiscard]] std::vector<bool> signs(std::size_t lane) const {
        std::vector<bool> positive(bias_.scores.rows());
        for (std::size_t i = 0; i < positive.size(); ++i)
            positive[i] = bias_.scores(i, lane) + theta_.scores(i, lane) + omega_.scores(i, lane) > 0;
        return positive;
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

    void minimise_smooth_parts(const std::vector<bool>& resting) {
        std::vector<LogisticProblem> open;
        for (std::size_t lane = 0; lane < resting.size(); ++lane) {
            if (!resting[lane]) open.emplace_back(problems_[lane]).resumed = weights(lane);
        }
        LogisticOptions objective = selective_objective(options_);
        objective.max_iterations = 400;
        const std::vector<LogisticFit> fits =
            fit_logistic({theta_.columns, *omega_.columns.dense()}, open, objective);
        auto fit = fits.begin();
        for (std::size_t lane = 0; lane < resting.size(); ++lane) {
            if (resting[lane]) continue;
            bias_.weights(0, lane) = fit->weights[0];
            for (std::size_t j = 0; j < theta_.weights.rows(); ++j)
                theta_.weights(j, lane) = fit->weights[1 + j];
            ++fit;
        }
        for (Part* part : {&bias_, &theta_}) part->scores = multiply(part->columns, part->weights);
    }

    /// From the tenth step on, a problem comes to rest once none of its weights moves by `least_move`.
    void fista(std::size_t steps, double least_move, std::vector<bool> resting) {
        constexpr std::size_t least_steps = 10;
        if (omega_.lipschitz == 0) return;
        const Matrix<double> rest = others(theta_, bias_);
        const double step = 1 / omega_.lipschitz;
        Matrix<double> previous = omega_.weights;
        Momentum momentum;
        for (std::size_t t = 1; t <= steps && std::ranges::count(resting, false) > 0; ++t) {
            Matrix<double> next = omega_.weights;
            const double share = momentum.next();
            add_scaled(next.values(), share, omega_.weights.values());
            add_scaled(next.values(), -share, previous.values());
            add_scaled(next.values(), -step, gradient(omega_, next, rest).values());
            for (std::size_t lane = 0; lane < resting.size(); ++lane) {
                double move = 0;
                for (std::size_t j = 0; j < next.rows(); ++j) {
                    const double now = omega_.weights(j, lane);
                    next(j, lane) =
                        resting[lane] ? now : soft_threshold(next(j, lane), options_.lambda * step);
                    move = std::max(move, std::abs(next(j, lane) - now));
                }
                if (t >= least_steps && move < least_move) resting[lane] = true;
            }
            previous = std::exchange(omega_.weights, std::move(next));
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

/// Follows one problem from round to round, and says when the authors' program would stop.
class AuthorsRule {
public:
    AuthorsRule(std::vector<double> weights, std::vector<bool> signs)
        : weights_(std::move(weights)), signs_(std::move(signs)) {}

    [[nodiscard]] bool stops_at(std::vector<double> weights, std::vector<bool> signs) {
        double delta = 0;
        for (std::size_t j = 0; j < weights.size(); ++j)
            delta = std::max(delta, std::abs(weights[j] - weights_[j]));
        ++rounds_;
        steady_rounds_ = signs == signs_ ? steady_rounds_ + 1 : 0;
        weights_ = std::move(weights);
        signs_ = std::move(signs);
        return delta < 0.01 || (rounds_ >= 11 && delta < 0.1 && steady_rounds_ >= 5) || rounds_ == 50;
    }

private:
    std::vector<double> weights_;
    std::vector<bool> signs_;
    std::size_t rounds_ = 0;
    std::size_t steady_rounds_ = 0;
};

}  // namespace

std::vector<LogisticFit> fit_alternating(const Features& x, const Matrix<double>& augmented,
                                         std::span<const LogisticProblem> problems,
                                         const SfamOptions& options) {
    Alternation alternation(x, augmented, problems, options);
    for (std::size_t round = 0; round < options.outer_iterations; ++round) alternation.round();
    return alternation.results();
}

std::vector<LogisticFit> fit_as_the_authors_do(const Features& x, const Matrix<double>& augmented,
                                               std::span<const LogisticProblem> problems,
                                               const SfamOptions& options) {
    Alternation alternation(x, augmented, problems, options);
    std::vector<AuthorsRule> rules;
    rules.reserve(problems.size());
    for (std::size_t lane = 0; lane < problems.size(); ++lane)
        rules.emplace_back(alternation.weights(lane), alternation.signs(lane));
    std::vector<bool> stopped(problems.size());
    while (std::ranges::count(stopped, false) > 0) {
        alternation.authors_round(stopped);
        for (std::size_t lane = 0; lane < problems.size(); ++lane)
            stopped[lane] =
                stopped[lane] || rules[lane].stops_at(alternation.weights(lane), alternation.signs(lane));
    }
    return alternation.results();
}

}  // namespace mdcbench
