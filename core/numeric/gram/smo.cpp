#include "core/numeric/gram/smo.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/numeric/gram/proximal_newton.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

constexpr double no_error = std::numeric_limits<double>::infinity();

/// 0, or infinity unless the condition holds. A branch would go either way at random.
double unless(bool condition) {
    static constexpr std::array values{no_error, 0.0};
    return values[static_cast<std::size_t>(condition)];
}

struct PairStep {
    double amount;
    double risen;   ///< the new coefficient of the variable that rises
    double fallen;  ///< and of the one that falls
};

/// Raises the coefficient `up` and lowers `down` by `wanted`, or until one of them meets its bound.
PairStep step_within_bounds(double up, double highest, double down, double lowest, double wanted) {
    const double amount = std::min({wanted, highest - up, down - lowest});
    // A bound must be met exactly, or the variable would stay free by round-off.
    return {amount, amount == highest - up ? highest : up + amount,
            amount == down - lowest ? lowest : down - amount};
}

/// Keeps the `count` least of the keys that it is offered, with their places. Ties go to the first.
class LeastKeys {
public:
    LeastKeys(std::size_t count, double limit) : count_(count), limit_(limit) {
        kept_.reserve(2 * count + 1);
    }

    void offer(double key, std::size_t place) {
        if (key >= limit_) return;
        kept_.emplace_back(key, static_cast<std::uint32_t>(place));
        if (kept_.size() > 2 * count_) trim();
    }

    void add_places_to(std::vector<std::uint32_t>& places) {
        if (kept_.size() > count_) trim();
        for (const auto& [key, place] : kept_) places.push_back(place);
    }

private:
    void trim() {
        std::ranges::nth_element(kept_, kept_.begin() + static_cast<std::ptrdiff_t>(count_));
        limit_ = kept_[count_].first;
        kept_.resize(count_);
    }

    std::size_t count_;
    double limit_;
    std::vector<std::pair<double, std::uint32_t>> kept_;
};

}  // namespace

void SvmDual::clear() {
    rows.clear();
    bounds.clear();
    coefficients.clear();
    errors.clear();
}

void SvmDual::add(std::uint32_t row, double bound, double coefficient, double error) {
    rows.push_back(row);
    bounds.push_back(bound);
    coefficients.push_back(coefficient);
    errors.push_back(error);
}

struct Smo::Extremes {
    double top = -no_error;    ///< the largest error of a variable that can rise
    double bottom = no_error;  ///< the least of one that can fall
    std::size_t free = 0;      ///< variables that can do both

    explicit Extremes(const SvmDual& dual) {
        double sum = 0;
        for (std::size_t i = 0; i < dual.size(); ++i) {
            top = std::max(top, dual.errors[i] - unless(dual.can_rise(i)));
            bottom = std::min(bottom, dual.errors[i] + unless(dual.can_fall(i)));
            free += static_cast<std::size_t>(dual.can_rise(i)) & static_cast<std::size_t>(dual.can_fall(i));
            sum += dual.errors[i];
        }
        finite_or_throw(sum);
    }

    [[nodiscard]] double violation() const { return top - bottom; }
    [[nodiscard]] double middle() const { return (top + bottom) / 2; }
    /// Whether variable i is in no pair that could gain.
    [[nodiscard]] bool settles(const SvmDual& dual, std::size_t i) const {
        return std::max(bottom - dual.errors[i], dual.errors[i] - top) > 0;
    }
};

Smo::Outcome Smo::solve(SvmDual& dual) {
    const std::size_t most_steps = std::max<std::size_t>(10'000'000, 100 * dual.size());
    bool converged = false;
    if (const Features* inputs = kernel_.linear_inputs()) {
        // Newton's method is quick only from near the solution.
        converged = solve_within(dual, std::clamp<std::size_t>(400 * dual.size(), 1'000'000, most_steps));
        if (!converged) {
            std::vector<double> moves = proximal_newton(*inputs, dual, tolerance_);
            add_scaled(moves, -1, std::exchange(dual.coefficients, moves));
            kernel_.add_rows(dual.rows, moves, dual.rows, dual.errors);
        }
    }
    converged = converged || solve_within(dual, most_steps);
    double sum = 0;
    double free = 0;
    for (std::size_t i = 0; i < dual.size(); ++i) {
        if (!dual.can_rise(i) || !dual.can_fall(i)) continue;
        sum += dual.errors[i];
        free += 1;
    }
    return {finite_or_throw(free > 0 ? sum / free : Extremes(dual).middle()), converged};
}

bool Smo::solve_within(SvmDual& dual, std::size_t steps) {
    constexpr std::size_t few_variables = 12;
    steps_left_ = steps;
    return dual.size() <= few_variables ? solve_few(dual) : solve(dual, tolerance_);
}

/// Step by step in double precision, since vectors and working sets would cost more than they save. Ties go
/// to the last variable, as in LIBSVM: on so few, another path could stop at a visibly other point.
bool Smo::solve_few(SvmDual& dual) {
    copy_.open(dual.rows);
    for (; steps_left_ > 0; --steps_left_) {
        const Extremes extremes(dual);
        if (extremes.violation() < tolerance_) return true;
        std::size_t up = dual.size() - 1;
        while (!dual.can_rise(up) || dual.errors[up] < extremes.top) --up;
        const float* risen = copy_.row(up);
        const auto best_amount = [&](std::size_t i) {
            return (extremes.top - dual.errors[i]) / std::max(2 * risen[i], least_curvature);
        };
        std::size_t down = up;
        double most = 0;
        for (std::size_t i = 0; i < dual.size(); ++i) {
            if (!dual.can_fall(i) || dual.errors[i] >= extremes.top) continue;
            const double gain = best_amount(i) * (extremes.top - dual.errors[i]);
            if (gain >= most) std::tie(down, most) = std::pair(i, gain);
        }
        const PairStep pair =
            step_within_bounds(dual.coefficients[up], dual.highest(up), dual.coefficients[down],
                               dual.lowest(down), best_amount(down));
        dual.coefficients[up] = pair.risen;
        dual.coefficients[down] = pair.fallen;
        const float* fallen = copy_.row(down);
        for (std::size_t i = 0; i < dual.size(); ++i)
            dual.errors[i] += pair.amount * (static_cast<double>(risen[i]) - fallen[i]);
    }
    return false;
}

bool Smo::solve(SvmDual& dual, double tolerance) {
    // The shares of the violation that a part of the problem leaves, since the rest may undo finer work.
    constexpr double left_by_unsettled = 0.05;
    constexpr double left_by_working_set = 0.1;
    constexpr double left_by_single_precision = 1e-4;
    for (;;) {
        stop_point();
        const Extremes extremes(dual);
        const double violation = extremes.violation();
        if (violation < tolerance) return true;
        if (steps_left_ == 0) return false;
        if (solve_unsettled(dual, extremes, std::max(tolerance, left_by_unsettled * violation))) continue;
        // A set that lacks many of the free variables converges far more slowly.
        // With a linear kernel on many columns, the errors after each set cost more than the largest set
        // does.
        const auto wanted = std::max(2 * extremes.free, static_cast<std::size_t>(kernel_.linear_cost()));
        const std::size_t size = std::clamp<std::size_t>(wanted, 256, 1024);
        if (dual.size() <= 2 * size) {
            places_.resize(dual.size());
            std::iota(places_.begin(), places_.end(), 0U);
            optimise(dual, extremes, std::max(tolerance, left_by_single_precision * violation));
        } else {
            choose_working_set(dual, extremes, size);
            optimise(dual, extremes, std::max(tolerance / 2, left_by_working_set * violation));
        }
        update_errors(dual);
    }
}

/// If most variables seem settled, solves for the others alone, and says so.
bool Smo::solve_unsettled(SvmDual& dual, const Extremes& extremes, double tolerance) {
    constexpr std::size_t too_few_to_shrink = 64;
    if (dual.size() <= too_few_to_shrink) return false;
    std::size_t unsettled = 0;
    for (std::size_t i = 0; i < dual.size(); ++i) unsettled += extremes.settles(dual, i) ? 0U : 1U;
    if (2 * unsettled > dual.size()) return false;

    SvmDual part;
    SvmDual rest;
    for (std::size_t i = 0; i < dual.size(); ++i)
        (extremes.settles(dual, i) ? rest : part)
            .add(dual.rows[i], dual.bounds[i], dual.coefficients[i], dual.errors[i]);
    const std::vector<double> before = part.coefficients;
    solve(part, tolerance);

    std::vector<std::uint32_t> moved;
    std::vector<double> moves;
    for (std::size_t at = 0; at < part.size(); ++at) {
        if (part.coefficients[at] == before[at]) continue;
        moved.push_back(part.rows[at]);
        moves.push_back(part.coefficients[at] - before[at]);
    }
    kernel_.add_rows(moved, moves, rest.rows, rest.errors);
    for (std::size_t i = 0, in_part = 0; i < dual.size(); ++i) {
        if (extremes.settles(dual, i)) {
            dual.errors[i] = rest.errors[i - in_part];
        } else {
            dual.coefficients[i] = part.coefficients[in_part];
            dual.errors[i] = part.errors[in_part++];
        }
    }
    return true;
}

/// The worst violators on each side, and free variables, which have to give way to them.
void Smo::choose_working_set(const SvmDual& dual, const Extremes& extremes, std::size_t size) {
    const std::size_t kept = std::min(extremes.free, size * 3 / 4);
    LeastKeys rising((size - kept) / 2, -extremes.bottom);
    LeastKeys falling((size - kept) / 2, extremes.top);
    LeastKeys giving_way(kept, no_error);
    const double middle = extremes.middle();
    for (std::size_t i = 0; i < dual.size(); ++i) {
        const double error = dual.errors[i];
        const double cannot_rise = unless(dual.can_rise(i));
        const double cannot_fall = unless(dual.can_fall(i));
        rising.offer(cannot_rise - error, i);
        falling.offer(cannot_fall + error, i);
        giving_way.offer(cannot_rise + cannot_fall - std::abs(error - middle), i);
    }
    places_.clear();
    for (LeastKeys* keys : {&rising, &falling, &giving_way}) keys->add_places_to(places_);
    std::ranges::sort(places_);
    places_.erase(std::unique(places_.begin(), places_.end()), places_.end());
}

/// Takes steps within the working set, at least one, and leaves its new coefficients in coefficients_.
void Smo::optimise(const SvmDual& dual, const Extremes& extremes, double tolerance) {
    constexpr float barred = std::numeric_limits<float>::infinity();
    const std::size_t size = places_.size();
    rows_.resize(size);
    coefficients_.resize(size);
    for (std::size_t at = 0; at < size; ++at) rows_[at] = dual.rows[places_[at]];
    copy_.open(rows_);
    const std::size_t width = copy_.width();
    lanes_.assign(3 * width, barred);
    float* errors = lanes_.data();
    float* cannot_rise = errors + width;
    float* cannot_fall = cannot_rise + width;
    const auto highest = [&](std::size_t at) { return dual.highest(places_[at]); };
    const auto lowest = [&](std::size_t at) { return dual.lowest(places_[at]); };
    const auto put = [&](std::size_t at, double coefficient) {
        coefficients_[at] = coefficient;
        cannot_rise[at] = coefficient < highest(at) ? 0 : barred;
        cannot_fall[at] = coefficient > lowest(at) ? 0 : barred;
    };
    std::fill(errors + size, errors + width, 0.0F);
    for (std::size_t at = 0; at < size; ++at) {
        // Only differences matter, and around 0 single precision keeps most of them.
        errors[at] = static_cast<float>(dual.errors[places_[at]] - extremes.middle());
        put(at, dual.coefficients[places_[at]]);
    }

    // After a few steps each, some variables may have settled. But on many columns a new set's linear kernel
    // costs far more than those steps, so the steps go on for about as long as it would take.
    constexpr double terms_per_step = 16;
    const auto steps_per_variable =
        std::max<std::size_t>(4, static_cast<std::size_t>(kernel_.linear_cost() / terms_per_step));
    const Kernels& simd = kernels();
    const SmoLanes lanes{errors, cannot_rise, cannot_fall, width};
    SmoPick up = simd.smo_step(lanes, errors, errors, 0);
    for (std::size_t step = 0; step < steps_per_variable * width && steps_left_ > 0; ++step) {
        --steps_left_;
        const float* risen = copy_.row(up.at);
        const SmoPick down = simd.smo_partner(lanes, up.error, risen);
        const double gap = up.error - errors[down.at];
        if ((step > 0 && up.error - down.error < tolerance) || !(gap > 0)) break;

        const PairStep pair =
            step_within_bounds(coefficients_[up.at], highest(up.at), coefficients_[down.at], lowest(down.at),
                               gap / std::max(2 * risen[down.at], least_curvature));
        put(up.at, pair.risen);
        put(down.at, pair.fallen);
        up = simd.smo_step(lanes, risen, copy_.row(down.at), static_cast<float>(pair.amount));
    }
}

/// Takes over the working set's coefficients.
void Smo::update_errors(SvmDual& dual) {
    // The linear kernel has no bound, so its copy in single precision would let the errors drift.
    const bool from_copy = places_.size() == dual.size() && kernel_.linear_inputs() == nullptr;
    if (from_copy) sums_.assign(copy_.width(), 0);
    std::size_t moved = 0;  // rows_ and coefficients_ become the rows that moved, and their moves
    for (std::size_t at = 0; at < places_.size(); ++at) {
        const double move = coefficients_[at] - dual.coefficients[places_[at]];
        if (move == 0) continue;
        dual.coefficients[places_[at]] = coefficients_[at];
        if (from_copy) kernels().add_floats(copy_.row(at), copy_.width(), move, sums_.data());
        rows_[moved] = rows_[at];
        coefficients_[moved++] = move;
    }
    if (moved == 0) steps_left_ = 0;  // the tolerance is finer than the numbers
    if (!from_copy) return kernel_.add_rows({rows_.data(), moved}, coefficients_, dual.rows, dual.errors);
    for (std::size_t i = 0; i < dual.size(); ++i) dual.errors[i] += sums_[i];
}

}  // namespace mdcbench
