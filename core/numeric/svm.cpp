#include "core/numeric/svm.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <utility>

#include "core/numeric/aligned.hpp"
#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/huge_pages.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// What a visit needs to know of a row. It travels with the shuffled list, which is read in order.
struct RowEntry {
    std::size_t start;         // of its values
    std::size_t first_offset;  // rows without a zero share one list
    std::uint32_t size;
    std::uint32_t row;
    ClassId label;
    float inverse_norm;
};

/// The rows (x_i, 1) as the kernels take them: feature j has row j + 1 of the weights.
class PackedRows {
public:
    PackedRows(const Features& x, std::span<const ClassId> labels, std::size_t width) {
        const std::size_t most = nonzero_count(x) + 4 * x.rows();
        offsets_ = room_on_huge_pages<std::uint32_t>(most);
        values_ = room_on_huge_pages<float>(most);
        const auto add = [&](std::size_t j, double value) {
            offsets_.push_back(static_cast<std::uint32_t>((j + 1) * width));
            values_.push_back(static_cast<float>(value));
        };
        std::optional<std::size_t> full;
        for (std::uint32_t i = 0; i < x.rows(); ++i) {
            RowEntry entry{
                .start = values_.size(), .first_offset = offsets_.size(), .row = i, .label = labels[i]};
            x.for_each_nonzero(i, add);
            add(x.cols(), 1);
            float norm = 0;
            for (const float value : std::span(values_).subspan(entry.start)) norm += value * value;
            entry.inverse_norm = 1 / norm;
            const std::size_t count = values_.size() - entry.start;
            entry.size = static_cast<std::uint32_t>((count + 3) / 4 * 4);
            offsets_.resize(entry.first_offset + entry.size, 0);
            values_.resize(entry.start + entry.size, 1);
            if (count > x.cols() && full) offsets_.resize(std::exchange(entry.first_offset, *full));
            if (count > x.cols()) full = entry.first_offset;
            entries_.push_back(entry);
        }
        if (std::ranges::all_of(values_, [](float value) { return value == 1; }))
            values_ = std::vector<float>();
    }

    [[nodiscard]] const std::vector<RowEntry>& entries() const { return entries_; }
    [[nodiscard]] SparseRow operator[](const RowEntry& entry) const {
        return {&offsets_[entry.first_offset], values_.empty() ? nullptr : &values_[entry.start], entry.size};
    }

private:
    std::vector<RowEntry> entries_;
    std::vector<std::uint32_t> offsets_;
    std::vector<float> values_;
};

/// Orders as `score` does and carries the class in its low half, so that finding the best class needs no
/// branch.
std::int64_t score_key(float score, ClassId class_id) {
    const auto bits = std::bit_cast<std::int32_t>(score);
    return std::int64_t{bits ^ ((bits >> 31) & 0x7fffffff)} * (std::int64_t{1} << 32) + class_id;
}

/// Random::shuffle, which draws the places ahead so that they are fetched in time.
void shuffle(std::span<RowEntry> entries, Random& random) {
    std::array<std::size_t, 32> places{};
    for (std::size_t left = entries.size(); left > 1;) {
        const std::span<std::size_t> drawn = std::span(places).first(std::min(places.size(), left - 1));
        for (std::size_t at = 0; at < drawn.size(); ++at) {
            drawn[at] = random.below(left - at);
            __builtin_prefetch(&entries[drawn[at]]);
        }
        for (const std::size_t place : drawn) std::swap(entries[--left], entries[place]);
    }
}

class DualSolver {
public:
    DualSolver(const Features& x, std::span<const ClassId> labels, std::size_t classes, double cost,
               std::span<const double> row_weights)
        : width_(kernel_.floats.padded(classes)),
          rows_(x, labels, width_),
          classes_(classes),
          mass_(room_on_huge_pages<float>(x.rows() * classes)),
          weights_((x.cols() + 2) * width_),
          scores_(width_) {
        mass_.resize(x.rows() * classes);
        for (std::size_t i = 0; i < labels.size(); ++i)
            mass_[i * classes + labels[i]] =
                static_cast<float>(row_weights.empty() ? cost : cost * row_weights[i]);
    }

    [[nodiscard]] const std::vector<RowEntry>& all_rows() const { return rows_.entries(); }

    /// Visits the rows and returns the largest violation. Rows that have not settled are added to
    /// `unsettled`.
    float visit_all(std::span<const RowEntry> entries, std::vector<RowEntry>& unsettled) {
        constexpr std::size_t ahead = 10;
        float largest = 0;
        std::size_t kept = unsettled.size();
        unsettled.resize(kept + entries.size());
        for (std::size_t at = 0; at < entries.size(); ++at) {
            if (at + ahead < entries.size()) {
                const SparseRow row = rows_[entries[at + ahead]];
                prefetch(std::span(row.offsets, row.size));
                if (row.values != nullptr) prefetch(std::span(row.values, row.size));
                __builtin_prefetch(&mass_[entries[at + ahead].row * classes_]);
            }
            const float violation = visit(entries[at]);
            largest = std::max(largest, violation);
            unsettled[kept] = entries[at];
            kept += violation > 0 ? 1U : 0U;
        }
        unsettled.resize(kept);
        return largest;
    }

    void add_weights_to(Matrix<double>& sum, double share) const {
        for (std::size_t j = 0; j < sum.rows(); ++j) {
            for (std::size_t a = 0; a < sum.cols(); ++a) sum(j, a) += share * weights_[(j + 1) * width_ + a];
        }
    }

private:
    float visit(const RowEntry& entry) {
        constexpr float over_relaxation = 1.5F;  // any value below 2 still improves the dual
        const SparseRow row = rows_[entry];
        const std::span<float> mass(&mass_[entry.row * classes_], classes_);
        float* h = scores_.data();
        kernel_.row_scores(row, weights_.data(), width_, h);
        h[entry.label] -= 1;
        std::int64_t highest = std::numeric_limits<std::int64_t>::min();
        std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
        for (ClassId a = 0; a < mass.size(); ++a) {
            const std::int64_t key = score_key(h[a], a);
            const std::int64_t empty =
                -std::int64_t{std::bit_cast<std::uint32_t>(mass[a]) == 0};  // all bits or none
            highest = std::max(highest, key);
            lowest = std::min(lowest, (key & ~empty) | (std::numeric_limits<std::int64_t>::max() & empty));
        }
        if (highest <= lowest) return 0;
        const auto gaining = static_cast<ClassId>(highest);
        const auto losing = static_cast<ClassId>(lowest);
        const float violation = h[gaining] - h[losing];
        const float moved = std::min(mass[losing], violation * entry.inverse_norm * over_relaxation / 2);
        mass[losing] -= moved;
        mass[gaining] += moved;
        kernel_.row_transfer(row, weights_.data(), width_, gaining, losing, moved);
        return violation;
    }

    const Kernels& kernel_ = kernels();
    std::size_t width_;
    PackedRows rows_;
    std::size_t classes_;
    std::vector<float> mass_;  // rows x classes
    AlignedVector<float> weights_;
    AlignedVector<float> scores_;
};

}  // namespace

SvmFit fit_svm(const Features& x, std::span<const ClassId> labels, std::size_t classes,
               const SvmSolverOptions& options, std::span<const double> row_weights) {
    constexpr std::size_t snapshots = 32;
    constexpr std::size_t most_visits_per_row_between_full_sweeps = 10;
    DualSolver solver(x, labels, classes, options.cost, row_weights);
    Random random(options.seed);
    SvmFit fit{.converged = false};
    std::vector<RowEntry> entries = room_on_huge_pages<RowEntry>(x.rows());
    std::vector<RowEntry> unsettled = room_on_huge_pages<RowEntry>(x.rows());
    double goal = 1;  // for the unsettled rows; when they reach it, all rows are checked again
    for (std::size_t sweeps = 0; sweeps < options.max_sweeps && !fit.converged; ++sweeps) {
        stop_point();
        entries = solver.all_rows();
        shuffle(entries, random);
        unsettled.clear();
        fit.weights = Matrix<double>(x.cols() + 1, classes);
        double violation = 0;
        for (std::size_t part = 0; part < snapshots; ++part) {
            const std::size_t first = part * entries.size() / snapshots;
            const std::size_t count = (part + 1) * entries.size() / snapshots - first;
            violation = std::max<double>(
                violation, solver.visit_all(std::span(entries).subspan(first, count), unsettled));
            solver.add_weights_to(fit.weights, 1.0 / snapshots);
        }
        fit.converged = violation < options.tolerance;

        for (std::size_t visits = 0; violation >= std::max(goal, options.tolerance) &&
                                     visits < most_visits_per_row_between_full_sweeps * x.rows();) {
            entries.swap(unsettled);
            shuffle(entries, random);
            unsettled.clear();
            violation = solver.visit_all(entries, unsettled);
            visits += entries.size();
        }
        if (violation < goal) goal *= 0.3;
    }
    return fit;
}

}  // namespace mdcbench
