#include "core/learners/trees/bins.hpp"

#include <functional>

#include "core/numeric/sparse.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// Up to this many distinct values each get a bin, however few rows they have.
constexpr std::size_t few_values = 32;
/// A column is listed if under 1/4 of its values are not 0; under 1/32, sparse data keeps the list alone.
constexpr std::size_t listed_below = 4;
constexpr std::size_t list_alone_below = 32;
constexpr std::size_t unmarked_below = 512;

struct Run {
    double value;
    double rows;
};

std::vector<Run> runs_of(std::vector<double> nonzeros, std::size_t rows) {
    const std::size_t zeros = rows - nonzeros.size();
    if (zeros > 0) nonzeros.push_back(0);
    std::ranges::sort(nonzeros);
    std::vector<Run> runs;
    for (const double value : nonzeros) {
        if (runs.empty() || runs.back().value != value) runs.push_back({value, 0});
        runs.back().rows += value == 0 ? static_cast<double>(zeros) : 1;
    }
    return runs;
}

/// Counts each of the `nonzeros` by its weight. The zeros have the rest of `total`.
void weigh_runs(std::vector<Run>& runs, std::span<const double> nonzeros, std::span<const double> weights,
                double total) {
    const double of_zeros = total - std::accumulate(weights.begin(), weights.end(), 0.0);
    for (Run& run : runs) run.rows = run.value == 0 ? of_zeros : 0;
    for (std::size_t at = 0; at < nonzeros.size(); ++at)
        std::ranges::lower_bound(runs, nonzeros[at], {}, &Run::value)->rows += weights[at];
}

double border_between(double low, double high) {
    const double middle = std::midpoint(low, high);
    return middle < high ? middle : low;
}

std::vector<double> borders_of(const std::vector<Run>& runs, double rows, const BinOptions& options) {
    const double least_rows = runs.size() <= few_values ? 0 : static_cast<double>(options.least_rows);
    std::vector<double> borders;
    double held = 0;  // by the open bin; `rows` counts these and all that follow
    for (std::size_t r = 0; r + 1 < runs.size() && borders.size() + 1 < options.bins; ++r) {
        held += runs[r].rows;
        const std::size_t bins_left = options.bins - borders.size();
        const double fair_share = runs.size() - r <= bins_left ? 0 : rows / static_cast<double>(bins_left);
        // A frequent value starts a bin of its own.
        if (std::max(held, runs[r + 1].rows) < std::max(least_rows, fair_share)) continue;
        borders.push_back(border_between(runs[r].value, runs[r + 1].value));
        rows -= held;
        held = 0;
    }
    return borders;
}

}  // namespace

BinBorders::BinBorders(const Features& x, const BinOptions& options, std::span<const double> weights)
    : borders_(x.cols()) {
    std::vector<std::vector<double>> nonzeros(x.cols());
    std::vector<std::vector<double>> their_weights(weights.empty() ? 0 : x.cols());
    for (std::size_t i = 0; i < x.rows(); ++i) {
        x.for_each_nonzero(i, [&](std::size_t j, double value) { nonzeros[j].push_back(value); });
        if (!weights.empty())
            x.for_each_nonzero(i, [&](std::size_t j, double) { their_weights[j].push_back(weights[i]); });
    }
    const double total = weights.empty() ? static_cast<double>(x.rows())
                                         : std::accumulate(weights.begin(), weights.end(), 0.0);
    parallel_for(x.cols(), [&](std::size_t j) {
        const std::vector<double> values = std::move(nonzeros[j]);
        std::vector<Run> runs = runs_of(values, x.rows());
        if (!weights.empty()) weigh_runs(runs, values, their_weights[j], total);
        borders_[j] = borders_of(runs, total, options);
    });
}

void BinBorders::keep(std::size_t feature, std::span<const Bin> bins) {
    borders_[feature] = mapped(bins, [&](Bin bin) { return borders_[feature][bin]; });
}

BinBorders BinBorders::load(ArchiveReader& archive, std::size_t features) {
    BinBorders result;
    for (std::size_t j = 0; j < features; ++j) {
        const std::vector<double>& borders = result.borders_.emplace_back(archive.read_vector<double>());
        ArchiveReader::require(
            borders.size() < most_bins && all_finite(borders) &&
                std::ranges::adjacent_find(borders, std::greater_equal<>()) == borders.end(),
            "the bins of a feature");
    }
    return result;
}

void BinBorders::save(ArchiveWriter& archive) const {
    for (const std::vector<double>& borders : borders_) archive.write_vector(borders);
}

Bin BinnedColumn::bin(double value) const {
    if (borders.empty()) return 0;
    // std::lower_bound, without the branches that no CPU could predict.
    std::size_t first = 0;
    for (std::size_t count = borders.size(); count > 1; count -= count / 2)
        first += static_cast<std::size_t>(borders[first + count / 2 - 1] < value) * (count / 2);
    return static_cast<Bin>(first + static_cast<std::size_t>(borders[first] < value));
}

Bin BinnedColumn::nearest_border(Bin low, Bin high, double value) const {
    const auto above =
        static_cast<Bin>(std::lower_bound(&borders[low], &borders[high - 1U], value) - borders.data());
    const bool below_is_nearer = above > low && value - borders[above - 1U] <= borders[above] - value;
    return below_is_nearer ? static_cast<Bin>(above - 1) : above;
}

std::size_t BinnedColumn::partition(std::span<RowId> rows, Bin last, std::span<RowId> spare) const {
    std::size_t left = 0;
    // Writing to both sides avoids a branch that no CPU could predict.
    for_rows(rows, [&](std::size_t i, Bin bin) {
        const RowId row = rows[i];
        rows[left] = row;
        spare[i - left] = row;
        left += bin <= last ? 1U : 0U;
    });
    std::copy_n(spare.begin(), rows.size() - left, rows.subspan(left).begin());
    return left;
}

BinnedFeatures::BinnedFeatures(const Features& x, const BinBorders& borders)
    : rows(x.rows()), columns(x.cols()) {
    const std::vector<std::size_t> nonzeros = column_counts(x);
    for (std::size_t j = 0; j < columns.size(); ++j) {
        BinnedColumn& column = columns[j];
        column.borders = borders.of(j);
        column.zero = column.bin(0);
        column.listed = nonzeros[j] * listed_below < rows;
        if (x.dense() != nullptr || nonzeros[j] * list_alone_below >= rows) {
            column.dense.assign(rows, column.zero);
        } else if (nonzeros[j] * unmarked_below >= rows) {
            column.marks.resize((rows + 63) / 64);
        }
    }
    for (RowId i = 0; i < rows; ++i) {
        x.for_each_nonzero(i, [&](std::size_t j, double value) {
            BinnedColumn& column = columns[j];
            const Bin bin = column.bin(value);
            if (!column.dense.empty()) column.dense[i] = bin;
            if (!column.listed || bin == column.zero) return;
            column.entries.push_back({i, bin});
            if (!column.marks.empty()) column.marks[i / 64] |= std::uint64_t{1} << (i % 64);
        });
    }
}

Matrix<Bin> BinnedFeatures::by_rows(std::size_t first, std::size_t last) const {
    std::vector<RowId> wanted(last - first);
    std::iota(wanted.begin(), wanted.end(), static_cast<RowId>(first));
    Matrix<Bin> bins(wanted.size(), columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j)
        columns[j].for_rows(wanted, [&](std::size_t i, Bin bin) { bins(i, j) = bin; });
    return bins;
}

RowCells::RowCells(const BinnedFeatures& x, std::span<const std::size_t> first_cells) : starts_(x.rows + 1) {
    const auto for_each_cell = [&](const auto& visit) {
        for (std::size_t j = 0; j < first_cells.size(); ++j) {
            if (first_cells[j] == left_out) continue;
            for (const BinnedColumn::Entry& entry : x.columns[j].entries)
                visit(entry.row, static_cast<std::uint32_t>(first_cells[j] + entry.bin));
        }
    };
    for_each_cell([&](RowId row, std::uint32_t /*cell*/) { ++starts_[row + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    cells_.resize(starts_.back());
    std::vector<std::size_t> next = starts_;
    for_each_cell([&](RowId row, std::uint32_t cell) { cells_[next[row]++] = cell; });
}

}  // namespace mdcbench
