#include "core/model/thresholds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/support/lists.hpp"
#include "core/table/targets.hpp"

namespace mdcbench {
namespace {

/// Probabilities that are closer than this differ by round-off, and no threshold parts them.
constexpr double least_gap = 1e-12;
constexpr double never_on = 1 + 1e-9;
constexpr double always_on = -1e-9;

struct LabelCell {
    double probability = 0;
    double weight = 1;
    bool on = false;
};

/// The weight of the cells that a threshold switches on, of those that are truly on, and of both.
struct CellCounts {
    double predicted = 0;
    double relevant = 0;
    double both = 0;
};

double nearness_in_count(const CellCounts& counts) {
    return -std::abs(counts.predicted - counts.relevant);
}

double f1_of(const CellCounts& counts) {
    return 2 * counts.both / (counts.predicted + counts.relevant);
}

double best_threshold(std::vector<LabelCell> cells, double (*merit)(const CellCounts&)) {
    if (cells.empty()) return never_on;
    std::ranges::stable_sort(cells, std::greater(), &LabelCell::probability);
    CellCounts counts;
    for (const LabelCell& cell : cells) counts.relevant += cell.on ? cell.weight : 0;
    double threshold = std::midpoint(cells.front().probability, never_on);
    double best = merit(counts);
    for (std::size_t at = 0; at < cells.size(); ++at) {
        counts.predicted += cells[at].weight;
        counts.both += cells[at].on ? cells[at].weight : 0;
        const double next = at + 1 < cells.size() ? cells[at + 1].probability : always_on;
        if (cells[at].probability - next > least_gap && merit(counts) > best) {
            best = merit(counts);
            threshold = std::midpoint(cells[at].probability, next);
        }
    }
    return threshold;
}

std::vector<LabelCell> cells_of_label(const Matrix<double>& probabilities, const Targets& y, std::size_t j) {
    std::vector<LabelCell> cells;
    for (const std::size_t i : rows_with_class(y, j)) {
        cells.push_back({probabilities(i, j), y.weight(i), y(i, j) == y.positive()[j]});
    }
    return cells;
}

}  // namespace

std::vector<double> fit_thresholds(ThresholdRule rule, const Matrix<double>& probabilities,
                                   const Targets& y) {
    constexpr std::size_t fewest_for_f1 = 5;
    std::vector<LabelCell> all;
    for (std::size_t j = 0; j < y.dimensions(); ++j) extend(all, cells_of_label(probabilities, y, j));
    std::vector<double> thresholds(y.dimensions(), best_threshold(std::move(all), nearness_in_count));
    for (std::size_t j = 0; j < y.dimensions(); ++j) {
        std::vector<LabelCell> cells = cells_of_label(probabilities, y, j);
        const auto on = static_cast<std::size_t>(std::ranges::count(cells, true, &LabelCell::on));
        if (on == 0 || on == cells.size()) {
            thresholds[j] = on == 0 ? never_on : always_on;
        } else if (rule == ThresholdRule::prevalence) {
            thresholds[j] = best_threshold(std::move(cells), nearness_in_count);
        } else if (rule == ThresholdRule::f1 && on >= fewest_for_f1) {
            thresholds[j] = best_threshold(std::move(cells), f1_of);
        }
    }
    return thresholds;
}

std::vector<double> threshold_weights(ThresholdRule rule, const Matrix<double>& of_classes,
                                      const Targets& y) {
    const std::vector<std::size_t> offsets = Shape{0, y.class_counts()}.score_offsets();
    Matrix<double> of_labels(y.rows(), y.dimensions());
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (std::size_t j = 0; j < y.dimensions(); ++j)
            of_labels(i, j) = of_classes(i, offsets[j] + y.positive()[j]);
    }
    const std::vector<double> thresholds = fit_thresholds(rule, of_labels, y);
    std::vector<double> weights;
    for (std::size_t j = 0; j < y.dimensions(); ++j) {
        const double t = thresholds[j] + least_gap / 4;  // a probability of just t is off
        for (ClassId a = 0; a < y.class_counts()[j]; ++a) weights.push_back(a == y.positive()[j] ? 1 - t : t);
    }
    return weights;
}

}  // namespace mdcbench
