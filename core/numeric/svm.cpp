#include "core/numeric/svm.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/numeric/aligned.hpp"
#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/random.hpp"

namespace mdcbench {
namespace {
const double k_tol = 1, k_shrink = 0.0, k_stage = 0.5, k_over = 1, k_re = 1e9;

/// The rows (x_i, 1) as the kernels take them. Padding entries point at a spare row of weights.
class PackedRows {
public:
    PackedRows(const Features& x, std::size_t width) {
        const auto add = [&](std::size_t j, double value) {
            offsets_.push_back(static_cast<std::uint32_t>(j * width));
            values_.push_back(static_cast<float>(value));
        };
        for (std::size_t i = 0; i < x.rows(); ++i) {
            x.for_each_nonzero(i, add);
            add(x.cols(), 1);
            float norm = 0;
            for (std::size_t e = starts_.back(); e < values_.size(); ++e) norm += values_[e] * values_[e];
            inverse_norms_.push_back(1 / norm);
            while (offsets_.size() % 4 != 0) add(x.cols() + 1, 1);
            starts_.push_back(offsets_.size());
        }
        if (std::all_of(values_.begin(), values_.end(), [](float value) { return value == 1; })) values_ = {};
    }

    [[nodiscard]] SparseRow operator[](std::size_t i) const {
        return {&offsets_[starts_[i]], values_.empty() ? nullptr : &values_[starts_[i]],
                starts_[i + 1] - starts_[i]};
    }
    [[nodiscard]] float inverse_norm(std::size_t i) const { return inverse_norms_[i]; }

private:
    std::vector<std::size_t> starts_{0};
    std::vector<std::uint32_t> offsets_;
    std::vector<float> values_;
    std::vector<float> inverse_norms_;
};

class DualSolver {
public:
    DualSolver(const Features& x, std::span<const ClassId> labels, std::size_t classes, float cost)
        : labels_(labels),
          classes_(classes),
          width_(kernel_.single.padded(classes)),
          cost_(cost),
          rows_(x, width_),
          mass_(x.rows(), classes),
          weights_((x.cols() + 2) * width_),
          scores_(width_),
          steps_(width_) {
        for (std::size_t i = 0; i < labels.size(); ++i) mass_(i, labels[i]) = cost;
    }

    /// Visits the listed rows, drops those that have settled, and returns the largest violation.
    float sweep(std::vector<std::uint32_t>& active, float margin) {
        float largest = 0;
        std::size_t kept = 0;
        for (std::size_t at = 0; at < active.size(); ++at) {
            if (at + 4 < active.size()) prefetch(active[at + 4]);
            const std::uint32_t i = active[at];
            const float violation = visit(i);
            largest = std::max(largest, violation);
            active[kept] = i;
            kept += violation > -margin ? 1U : 0U;
        }
        active.resize(kept);
        return largest;
    }

    [[nodiscard]] Matrix<double> weights() const {
        Matrix<double> result(weights_.size() / width_ - 1, classes_);
        for (std::size_t j = 0; j < result.rows(); ++j)
            std::copy_n(&weights_[j * width_], classes_, result.row(j).begin());
        return result;
    }

private:
    void prefetch(std::size_t i) const {
        const SparseRow row = rows_[i];
        __builtin_prefetch(row.offsets);
        __builtin_prefetch(row.offsets + row.size - 1);
        __builtin_prefetch(row.values);
        __builtin_prefetch(&mass_(i, 0));
    }

    /// Returns the violation or, if all mass is on the best class, minus that class's lead.
    float visit(std::size_t i) {
        const SparseRow row = rows_[i];
        float* h = scores_.data();
        float* mass = mass_.row(i).data();
        kernel_.row_scores(row, weights_.data(), width_, h);
        h[labels_[i]] -= 1;
        float best = -std::numeric_limits<float>::max();
        float second = best;
        float least_with_mass = -best;
        for (std::size_t a = 0; a < classes_; ++a) {
            second = std::max(second, std::min(best, h[a]));
            best = std::max(best, h[a]);
            least_with_mass =
                std::min(least_with_mass, mass[a] > 0 ? h[a] : std::numeric_limits<float>::max());
        }
        if (least_with_mass == best) return second - best;

        // The optimum is the projection of mass + h / |x|^2 on the simplex. Each round raises the level
        // below which a class gets nothing; it starts at a lower bound and ends when no class drops out.
        const float rate = rows_.inverse_norm(i) * static_cast<float>(k_over);
        float top = -std::numeric_limits<float>::max();
        for (std::size_t a = 0; a < classes_; ++a) {
            h[a] = mass[a] + (h[a] - best) * rate;
            top = std::max(top, h[a]);
        }
        float level = top - cost_;
        for (float previous = static_cast<float>(classes_) + 1;;) {
            float sum = -cost_;
            float count = 0;
            for (std::size_t a = 0; a < classes_; ++a) {
                const auto above = static_cast<float>(h[a] > level);
                sum += above * h[a];
                count += above;
            }
            if (count >= previous || count == 0) break;
            level = sum / count;
            previous = count;
        }
        for (std::size_t a = 0; a < classes_; ++a) {
            const float next = std::max(h[a] - level, 0.0F);
            steps_[a] = mass[a] - next;
            mass[a] = next;
        }
        kernel_.row_update(row, weights_.data(), width_, steps_.data());
        std::fill_n(weights_.end() - static_cast<std::ptrdiff_t>(width_), classes_, 0.0F);
        return best - least_with_mass;
    }

    const Kernels& kernel_ = kernels();
    std::span<const ClassId> labels_;
    std::size_t classes_;
    std::size_t width_;
    float cost_;
    PackedRows rows_;
    Matrix<float> mass_;
    AlignedVector<float> weights_;
    AlignedVector<float> scores_;
    AlignedVector<float> steps_;
};

}  // namespace

SvmFit fit_svm(const Features& x, std::span<const ClassId> labels, std::size_t classes,
               const SvmSolverOptions& options) {
    DualSolver solver(x, labels, classes, static_cast<float>(options.cost));
    Random random(options.seed);
    SvmFit fit{.converged = false};
    const double tolerance = options.tolerance * k_tol;
    std::vector<std::uint32_t> active;
    double goal = 1;
    bool restart = true;
    std::size_t since = 0;
    for (std::size_t sweep = 0; sweep < options.max_sweeps && !fit.converged; ++sweep) {
        if (restart) {
            active.resize(x.rows());
            std::iota(active.begin(), active.end(), 0U);
            since = 0;
        }
        random.shuffle<std::uint32_t>(active);
        fit.visits += active.size();
        since += active.size();
        fit.violation =
            solver.sweep(active, static_cast<float>(k_shrink * (sweep == 0 ? 10 : fit.violation)));
        fit.converged = restart && fit.violation < tolerance;
        restart = fit.violation < std::max(goal, tolerance) ||
                  static_cast<double>(since) > k_re * static_cast<double>(x.rows());
        if (fit.violation < goal) goal *= k_stage;
    }
    fit.weights = solver.weights();
    return fit;
}

}  // namespace mdcbench
