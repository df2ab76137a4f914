#include "core/numeric/logistic/descent.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numeric/logistic/small_lasso.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {
namespace {

/// Beyond this many smooth variables, more passes cost less than Cholesky factors.
constexpr std::size_t widest_factorised = 160;

/// The rows that give a good enough Hessian of this shape.
std::size_t sample_size(const HessianShape& shape) {
    return std::max<std::size_t>(shape.diagonal > 0 ? 3000 : 256, 24 * shape.crossed.size());
}

HessianShape smooth_shape(std::size_t smooth, bool wide) {
    HessianShape shape{.crossed = std::vector<std::size_t>(wide ? 1 : smooth),
                       .diagonal = wide ? smooth - 1 : 0};
    std::iota(shape.crossed.begin(), shape.crossed.end(), std::size_t{0});
    return shape;
}

double l1_norm(std::span<const double> v) {
    double sum = 0;
    for (const double entry : v) sum += std::abs(entry);
    return sum;
}

}  // namespace

DescentSetup::DescentSetup(const Design& rows, const LogisticOptions& chosen,
                           std::span<const LogisticProblem> problems)
    : design(rows), options(chosen) {
    std::size_t smooth = 1;
    for (const LogisticProblem& problem : problems) smooth = std::max(smooth, 1 + problem.ridge_columns);
    wide = smooth > widest_factorised;
    const HessianShape shape = smooth_shape(smooth, wide);
    const float one = 1;
    uniform = design.moments({&one, 0}, shape.crossed, wide, sample_size(shape));
}

Descent::Descent(const DescentSetup& setup, const LogisticProblem& problem)
    : setup_(setup),
      smooth_(1 + problem.ridge_columns),
      moving_(smooth_ + (problem.resumed.empty() ? problem.lasso_columns : 0)),
      positive_sum_(setup.design.sum_of(problem.positives)) {
    const std::vector<double>& totals = setup.design.totals();
    positive_sum_.resize(smooth_ + problem.lasso_columns);
    const double rows = totals[0];
    // The gradient is a difference of two sums, which are smaller, and so more exact, over the rarer side.
    if (2 * positive_sum_[0] > rows) {
        sign_ = -1;
        for (std::size_t j = 0; j < positive_sum_.size(); ++j)
            positive_sum_[j] = totals[j] - positive_sum_[j];
    }
    const double share = positive_sum_[0] / rows;
    threshold_ = setup.options.tolerance;
    if (setup.options.rule != StoppingRule::kkt) {
        start_at(0.5);
        threshold_ = std::max(threshold_ * share * residual(), 1e-13 * rows);
    }

    if (!problem.resumed.empty()) {
        trial_ = problem.resumed;
        for (double& weight : trial_) weight *= sign_;
        return;
    }
    const double predicted = setup.options.bias_ridge == without_bias ? 0.5 : share;
    start_at(predicted);
    if (residual() <= threshold_) {
        finish(Stop::converged);
        return;
    }
    start_hessian(predicted * (1 - predicted));
    choose_direction();
}

/// The bias alone predicts this share of positives. All rows score alike there, so no pass is needed.
void Descent::start_at(double share) {
    const std::vector<double>& totals = setup_.design.totals();
    std::vector<double> weights(positive_sum_.size());
    weights[0] = std::log(share / (1 - share));
    std::vector<double> gradient(weights.size());
    add_scaled(gradient, share, totals);
    at_ = complete(std::move(weights), -totals[0] * std::log1p(-share), gradient);
}

Descent::Point Descent::complete(std::vector<double> weights, double loss,
                                 std::span<const double> gradient) const {
    const LogisticOptions& options = setup_.options;
    Point point{.weights = std::move(weights), .gradient = std::vector<double>(positive_sum_.size())};
    const std::span<const double> w = point.weights;
    const std::span<const double> theta = w.subspan(1, smooth_ - 1);
    point.objective = loss - dot(w, positive_sum_) +
                      (options.bias_ridge * w[0] * w[0] + options.ridge * dot(theta, theta)) / 2 +
                      options.lasso * l1_norm(w.subspan(smooth_));
    for (std::size_t j = 0; j < w.size(); ++j) point.gradient[j] = gradient[j] - positive_sum_[j];
    point.gradient[0] =
        options.bias_ridge == without_bias ? 0 : point.gradient[0] + options.bias_ridge * w[0];
    add_scaled(std::span(point.gradient).subspan(1, theta.size()), options.ridge, theta);
    return point;
}

/// The size of entry j of the least subgradient.
double Descent::violation(std::size_t j) const {
    const double g = at_.gradient[j];
    if (j < smooth_) return std::abs(g);
    if (at_.weights[j] == 0) return std::max(0.0, std::abs(g) - setup_.options.lasso);
    return std::abs(g + std::copysign(setup_.options.lasso, at_.weights[j]));
}

double Descent::residual() const {
    if (setup_.options.rule == StoppingRule::relative_gradient)
        return std::sqrt(dot(at_.gradient, at_.gradient));
    double largest = 0;
    double sum = 0;
    for (std::size_t j = 0; j < moving_; ++j) {
        largest = std::max(largest, violation(j));
        sum += violation(j);
    }
    return setup_.options.rule == StoppingRule::kkt ? largest : sum;
}

/// Whether the worst violation is on a lasso variable that the Hessian leaves out.
bool Descent::working_set_is_stale() const {
    const std::span<const std::size_t> working = inverse_.shape().working_set();
    if (smooth_ + working.size() == moving_) return false;
    double inside = 0;
    double outside = 0;
    auto next = working.begin();
    for (std::size_t j = 0; j < at_.weights.size(); ++j) {
        const bool listed = next != working.end() && *next == j;
        if (listed) ++next;
        double& worst = j < smooth_ || listed ? inside : outside;
        worst = std::max(worst, violation(j));
    }
    return outside > inside;
}

/// The working set is the non-zero lasso variables and the zero ones nearest to becoming so.
HessianShape Descent::next_shape() const {
    constexpr double nearly_active = 0.8;
    constexpr std::size_t least_newcomers = 20;
    HessianShape shape = smooth_shape(smooth_, setup_.wide);
    const std::span<const std::size_t> kept =
        setup_.wide ? inverse_.shape().working_set() : std::span<const std::size_t>{};
    std::vector<std::size_t> working;
    std::vector<std::size_t> candidates;
    for (std::size_t j = smooth_; j < moving_; ++j) {
        if (at_.weights[j] != 0 || std::binary_search(kept.begin(), kept.end(), j)) {
            working.push_back(j);
        } else if (std::abs(at_.gradient[j]) > nearly_active * setup_.options.lasso) {
            candidates.push_back(j);
        }
    }
    std::stable_sort(candidates.begin(), candidates.end(), [&](std::size_t a, std::size_t b) {
        return std::abs(at_.gradient[a]) > std::abs(at_.gradient[b]);
    });
    candidates.resize(std::min(candidates.size(), std::max(least_newcomers, working.size())));
    extend(working, candidates);
    std::sort(working.begin(), working.end());
    extend(shape.crossed, working);
    shape.working = working.size();
    return shape;
}

/// Roughly what a new Hessian costs, counted in this problem's share of a pass.
double Descent::renewal_cost() const {
    const Design& design = setup_.design;
    const auto rows = static_cast<double>(design.rows());
    const auto size = static_cast<double>(inverse_.shape().crossed.size());
    const double per_row = static_cast<double>(design.entries()) / rows;
    const double sampled = std::min(rows, static_cast<double>(sample_size(inverse_.shape())));
    // In cycles, as measured with AVX2.
    const double pass =
        rows * (per_row / 6 + 3) * (design.precision() == Precision::float32 ? 1 : 2) + 2 * size * size;
    const double renewal = 5 * rows + sampled * (size * size / 24 + size + per_row) + size * size * size / 6;
    // A new diagonal is dearer to gather than that suggests, and helps less than a full Hessian.
    return (setup_.wide ? 12 : 1) * renewal / pass;
}

void Descent::start_hessian(double curvature) {
    HessianShape shape = smooth_shape(smooth_, setup_.wide);
    Moments moments{Matrix<double>(shape.crossed.size(), shape.crossed.size()), setup_.uniform.sums,
                    setup_.uniform.squares};
    for (std::size_t a = 0; a < shape.crossed.size(); ++a) {
        add_scaled(moments.cross.row(a), curvature, setup_.uniform.cross.row(a));
    }
    for (double& sum : moments.sums) sum *= curvature;
    for (double& square : moments.squares) square *= curvature;
    inverse_.restart({std::move(shape), moments, setup_.options}, false);
}

void Descent::renew_hessian(RowCurvature curvature) {
    HessianShape shape = next_shape();
    const std::size_t rows = setup_.options.sampled_hessians ? sample_size(shape) : setup_.design.rows();
    Moments moments = setup_.design.moments(curvature, shape.crossed, setup_.wide, rows);
    // A diagonal knows no correlations, so on wide data those learned from the steps are worth keeping.
    inverse_.restart({std::move(shape), moments, setup_.options}, setup_.wide);
    since_renewal_ = 0;
}

void Descent::choose_direction() {
    const double lambda = setup_.options.lasso;
    const std::span<const std::size_t> working = inverse_.shape().working_set();
    direction_ = inverse_.times(at_.gradient);
    LassoSolution lasso;
    if (!working.empty()) {
        std::vector<double> centre;
        std::vector<double> guess;
        for (const std::size_t j : working) {
            const double weight = at_.weights[j];
            centre.push_back(weight - direction_[j]);
            guess.push_back(weight != 0 ? std::copysign(lambda, weight)
                                        : std::clamp(-at_.gradient[j], -lambda, lambda));
        }
        lasso = solve_small_lasso([&](std::span<const double> v) { return inverse_.times_on_working_set(v); },
                                  centre, lambda, std::move(guess));
        std::vector<double> subgradient = at_.gradient;
        for (std::size_t at = 0; at < working.size(); ++at) subgradient[working[at]] += lasso.subgradient[at];
        direction_ = inverse_.times(subgradient);
    }
    for (double& entry : direction_) entry = -entry;
    if (setup_.options.bias_ridge == without_bias) direction_[0] = 0;
    lasso_change_ = 0;
    for (std::size_t at = 0; at < working.size(); ++at) {
        const double weight = at_.weights[working[at]];
        if (lasso.weights[at] == 0) direction_[working[at]] = -weight;
        lasso_change_ += lambda * (std::abs(weight + direction_[working[at]]) - std::abs(weight));
    }
    previous_slope_ = slope_;
    slope_ = dot(at_.gradient, direction_) + lasso_change_;
    propose(1);
}

void Descent::start_from(Point point, RowCurvature curvature) {
    at_ = std::move(point);
    if (residual() <= threshold_) return finish(Stop::converged);
    renew_hessian(curvature);
    choose_direction();
}

void Descent::propose(double length) {
    length_ = length;
    trial_ = at_.weights;
    add_scaled(trial_, length, direction_);
    if (setup_.design.precision() == Precision::float64) return;
    for (double& weight : trial_) weight = static_cast<float>(weight);
}

bool Descent::accept_or_shorten(const Point& reached) {
    const double epsilon = setup_.design.precision() == Precision::float32 ? 0x1p-23 : 0x1p-48;
    const double noise =
        4 * epsilon * (setup_.design.totals()[0] + std::abs(dot(reached.weights, positive_sum_)));
    const double end_slope = dot(reached.gradient, direction_) + lasso_change_;
    double rise = reached.objective - at_.objective;
    // Near the optimum the objective's change drowns in rounding, but the two slopes still tell it.
    if (std::abs(rise) <= noise) rise = length_ * (slope_ + end_slope) / 2;
    if (rise <= 1e-2 * length_ * slope_) return true;

    const double parabola = -slope_ * length_ / (2 * (rise - slope_ * length_));
    propose(length_ * (parabola > 0.1 ? std::min(parabola, 0.5) : 0.1));
    return false;
}

void Descent::remember_step(Point from) {
    for (std::size_t j = 0; j < from.weights.size(); ++j) {
        from.weights[j] = at_.weights[j] - from.weights[j];
        from.gradient[j] = at_.gradient[j] - from.gradient[j];
    }
    inverse_.add(std::move(from.weights), std::move(from.gradient));
}

void Descent::advance(double loss, std::span<const double> gradient, RowCurvature curvature) {
    constexpr double shortest_step = 1e-12;
    constexpr double good_contraction = 0.1;
    ++iterations_;
    ++since_renewal_;
    Point reached = complete(std::move(trial_), loss, gradient);
    if (at_.weights.empty()) return start_from(std::move(reached), curvature);
    if (accept_or_shorten(reached)) {
        std::swap(at_, reached);
        if (residual() <= threshold_) return finish(Stop::converged);
        const bool slow = slope_ < good_contraction * previous_slope_;
        const bool renew =
            working_set_is_stale() || (slow && static_cast<double>(since_renewal_) >= renewal_cost());
        if (!renew || setup_.wide) remember_step(std::move(reached));
        if (!renew) choose_direction();
        if (renew || !(slope_ < 0)) {
            renew_hessian(curvature);
            choose_direction();
        }
    }
    if (!(slope_ < 0) || length_ < shortest_step) return finish(Stop::line_search_failed);
    if (iterations_ >= setup_.options.max_iterations) finish(Stop::iteration_cap);
}

void Descent::finish(Stop stop) {
    finished_ = true;
    stop_ = stop;
}

LogisticFit Descent::result() const {
    LogisticFit fit{at_.weights, residual(), stop_};
    for (double& weight : fit.weights) weight *= sign_;
    return fit;
}

}  // namespace mdcbench
