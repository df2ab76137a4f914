#include "core/numeric/logistic/small_lasso.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {
namespace {

/// The variables whose z is off its bounds, with the Cholesky factor of their block of H.
class FreeSet {
public:
    FreeSet(const LinearMap& times_h, std::size_t size) : times_h_(times_h), columns_(size) {}

    [[nodiscard]] const std::vector<std::size_t>& members() const { return members_; }

    const std::vector<double>& column(std::size_t j) {
        if (columns_[j].empty()) {
            std::vector<double> unit(columns_.size());
            unit[j] = 1;
            columns_[j] = times_h_(unit);
        }
        return columns_[j];
    }

    void add(std::size_t j) {
        const std::vector<double>& h = column(j);
        std::vector<double> row(members_.size() + 1);
        for (std::size_t at = 0; at < members_.size(); ++at) row[at] = h[members_[at]];
        forward(row);
        row.back() = std::sqrt(std::max(h[j] - dot(row, row), 1e-13 * std::abs(h[j])));
        members_.push_back(j);
        factor_.push_back(std::move(row));
    }

    /// Drops a row of the factor; rotations make the rest triangular again.
    void remove(std::size_t at) {
        members_.erase(members_.begin() + static_cast<std::ptrdiff_t>(at));
        factor_.erase(factor_.begin() + static_cast<std::ptrdiff_t>(at));
        for (std::size_t k = at; k < factor_.size(); ++k) {
            const double length =
                std::sqrt(factor_[k][k] * factor_[k][k] + factor_[k][k + 1] * factor_[k][k + 1]);
            const double cosine = factor_[k][k] / length;
            const double sine = factor_[k][k + 1] / length;
            for (std::size_t i = k; i < factor_.size(); ++i) {
                const double left = factor_[i][k];
                factor_[i][k] = cosine * left + sine * factor_[i][k + 1];
                factor_[i][k + 1] = cosine * factor_[i][k + 1] - sine * left;
            }
            factor_[k].pop_back();
        }
    }

    /// The change of the members' z that brings their weights to zero.
    [[nodiscard]] std::vector<double> change_to_zero(std::span<const double> weights) const {
        std::vector<double> v = mapped(members_, [&](std::size_t j) { return weights[j]; });
        forward(v);
        for (std::size_t i = v.size(); i-- > 0;) {
            v[i] /= factor_[i][i];
            add_scaled(std::span(v).first(i), -v[i], factor_[i]);
        }
        return v;
    }

private:
    void forward(std::span<double> v) const {
        for (std::size_t i = 0; i < factor_.size(); ++i)
            v[i] = (v[i] - dot(v.first(i), factor_[i])) / factor_[i][i];
    }

    const LinearMap& times_h_;
    std::vector<std::vector<double>> columns_;
    std::vector<std::size_t> members_;
    std::vector<std::vector<double>> factor_;
};

/// Moves the free z towards their optimum until one meets a bound, and binds it. False if none did.
bool move_until_blocked(FreeSet& free, LassoSolution& solution, double lambda) {
    const std::vector<double> change = free.change_to_zero(solution.weights);
    double length = 1;
    std::size_t blocked = change.size();
    for (std::size_t at = 0; at < change.size(); ++at) {
        const double room =
            std::abs(std::copysign(lambda, change[at]) - solution.subgradient[free.members()[at]]);
        if (room < length * std::abs(change[at])) {
            length = room / std::abs(change[at]);
            blocked = at;
        }
    }
    for (std::size_t at = 0; at < change.size(); ++at) {
        const std::size_t j = free.members()[at];
        solution.subgradient[j] = std::clamp(solution.subgradient[j] + length * change[at], -lambda, lambda);
        add_scaled(solution.weights, -length * change[at], free.column(j));
    }
    if (blocked == change.size()) {
        for (const std::size_t j : free.members()) solution.weights[j] = 0;
        return false;
    }
    solution.subgradient[free.members()[blocked]] = std::copysign(lambda, change[blocked]);
    free.remove(blocked);
    return true;
}

}  // namespace

LassoSolution solve_small_lasso(const LinearMap& times_h, std::span<const double> centre, double lambda,
                                std::vector<double> guess) {
    const std::size_t size = centre.size();
    LassoSolution solution{.weights = {centre.begin(), centre.end()}, .subgradient = std::move(guess)};
    add_scaled(solution.weights, -1, times_h(solution.subgradient));
    FreeSet free(times_h, size);
    for (std::size_t j = 0; j < size; ++j) {
        if (std::abs(solution.subgradient[j]) < lambda) free.add(j);
    }
    // Rounding could make the method cycle; the caller's line search copes with an unfinished answer.
    for (std::size_t round = 0; round < 10 * size + 10; ++round) {
        if (move_until_blocked(free, solution, lambda)) continue;
        // A weight whose sign is against its z belongs at zero.
        std::size_t worst = size;
        double most = 0;
        for (std::size_t j = 0; j < size; ++j) {
            const double against = -solution.weights[j] * solution.subgradient[j];
            if (against > most) {
                most = against;
                worst = j;
            }
        }
        if (worst == size) break;
        free.add(worst);
    }
    return solution;
}

}  // namespace mdcbench
