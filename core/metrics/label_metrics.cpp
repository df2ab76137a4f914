#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/metrics/metric.hpp"
#include "core/table/targets.hpp"

namespace mdcbench::labels {
namespace {

struct Confusion {
    double true_positives = 0;
    double errors = 0;

    void add_cell(const Targets& truth, const Prediction& prediction, std::size_t i, std::size_t j) {
        const bool on = truth(i, j) == truth.positive()[j];
        const bool predicted_on = prediction.classes(i, j) == truth.positive()[j];
        if (on && predicted_on) ++true_positives;
        if (on != predicted_on) ++errors;
    }
    void add_label(const Targets& truth, const Prediction& prediction, std::size_t j) {
        for (const std::size_t i : rows_with_class(truth, j)) add_cell(truth, prediction, i, j);
    }
    /// `if_absent` is for 0 / 0: no label is on, and none is predicted.
    [[nodiscard]] double f1(double if_absent) const {
        return true_positives + errors == 0 ? if_absent : 2 * true_positives / (2 * true_positives + errors);
    }
    [[nodiscard]] double jaccard() const {
        return true_positives == 0 ? 0 : true_positives / (true_positives + errors);
    }
};

struct Scored {
    double score = 0;
    bool on = false;
    bool blank = false;
};

/// n x q. A class that training lacked scores -infinity, which puts its label first or last.
Matrix<Scored> scored_labels(const Targets& truth, const Prediction& prediction) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Matrix<Scored> result(truth.rows(), truth.dimensions());
    for (std::size_t i = 0; i < truth.rows(); ++i) {
        std::size_t first = 0;
        for (std::size_t j = 0; j < truth.dimensions(); ++j) {
            const ClassId positive = truth.positive()[j];
            const double other =
                truth.class_counts()[j] == 2 ? prediction.scores(i, first + 1 - positive) : -infinity;
            const double score = prediction.scores(i, first + positive) - other;
            result(i, j) = {std::isnan(score) ? -infinity : score, truth(i, j) == positive,
                            truth(i, j) == no_class};
            first += truth.class_counts()[j];
        }
    }
    return result;
}

/// The items that share one score.
struct Tier {
    double on = 0;
    double off = 0;
    double on_so_far = 0;  ///< with this tier and all better ones
    double off_so_far = 0;

    [[nodiscard]] double rank() const { return on_so_far + off_so_far; }
};

/// From the highest score down. The last tier's running counts are the totals.
std::vector<Tier> tiers_of(std::span<Scored> items) {
    items = {items.begin(),
             std::partition(items.begin(), items.end(), [](const Scored& item) { return !item.blank; })};
    std::ranges::sort(items, [](const Scored& a, const Scored& b) { return a.score > b.score; });
    std::vector<Tier> tiers(1);
    for (std::size_t at = 0; at < items.size(); ++at) {
        if (at > 0 && items[at].score != items[at - 1].score) {
            tiers.push_back({.on_so_far = tiers.back().on_so_far, .off_so_far = tiers.back().off_so_far});
        }
        Tier& tier = tiers.back();
        ++(items[at].on ? tier.on : tier.off);
        ++(items[at].on ? tier.on_so_far : tier.off_so_far);
    }
    return tiers;
}

double mean_over_rows(const Targets& truth, const Prediction& prediction,
                      double (*of_row)(const std::vector<Tier>&)) {
    Matrix<Scored> scored = scored_labels(truth, prediction);
    double sum = 0;
    for (std::size_t i = 0; i < scored.rows(); ++i) sum += of_row(tiers_of(scored.row(i)));
    return sum / static_cast<double>(scored.rows());
}

double mean_f1(const Targets& truth, const Prediction& prediction, double if_absent) {
    double sum = 0;
    for (std::size_t j = 0; j < truth.dimensions(); ++j) {
        Confusion label;
        label.add_label(truth, prediction, j);
        sum += label.f1(if_absent);
    }
    return sum / static_cast<double>(truth.dimensions());
}

/// Over the rows that are not all blank.
double mean_over_examples(const Targets& truth, const Prediction& prediction,
                          double (*of_row)(const Confusion&)) {
    double sum = 0;
    double rows = 0;
    for (std::size_t i = 0; i < truth.rows(); ++i) {
        Confusion row;
        bool judged = false;
        for (std::size_t j = 0; j < truth.dimensions(); ++j) {
            if (truth(i, j) == no_class) continue;
            row.add_cell(truth, prediction, i, j);
            judged = true;
        }
        sum += of_row(row);
        rows += judged ? 1 : 0;
    }
    return sum / rows;
}

}  // namespace

double micro_f1(const Targets& truth, const Prediction& prediction) {
    Confusion all;
    for (std::size_t j = 0; j < truth.dimensions(); ++j) all.add_label(truth, prediction, j);
    return all.f1(0);
}

double macro_f1(const Targets& truth, const Prediction& prediction) {
    return mean_f1(truth, prediction, 0);
}

double macro_f1_mulan(const Targets& truth, const Prediction& prediction) {
    return mean_f1(truth, prediction, 1);
}

std::optional<double> macro_auc(const Targets& truth, const Prediction& prediction) {
    const Matrix<Scored> scored = scored_labels(truth, prediction);
    double sum = 0;
    double counted = 0;
    for (std::size_t j = 0; j < scored.cols(); ++j) {
        std::vector<Scored> column = scored.column(j);
        const std::vector<Tier> tiers = tiers_of(column);
        const double pairs = tiers.back().on_so_far * tiers.back().off_so_far;
        if (pairs == 0) continue;
        double ordered = 0;
        for (const Tier& tier : tiers) ordered += tier.off * (tier.on_so_far - tier.on / 2);
        sum += ordered / pairs;
        ++counted;
    }
    if (counted == 0) return std::nullopt;
    return sum / counted;
}

double example_f1(const Targets& truth, const Prediction& prediction) {
    return mean_over_examples(truth, prediction, [](const Confusion& row) { return row.f1(0); });
}

double jaccard(const Targets& truth, const Prediction& prediction) {
    return mean_over_examples(truth, prediction, [](const Confusion& row) { return row.jaccard(); });
}

double ranking_loss(const Targets& truth, const Prediction& prediction) {
    return mean_over_rows(truth, prediction, [](const std::vector<Tier>& tiers) {
        const double pairs = tiers.back().on_so_far * tiers.back().off_so_far;
        double reversed = 0;
        for (const Tier& tier : tiers) reversed += tier.on * tier.off_so_far;
        return pairs == 0 ? 0 : reversed / pairs;
    });
}

double one_error(const Targets& truth, const Prediction& prediction) {
    return mean_over_rows(truth, prediction,
                          [](const std::vector<Tier>& tiers) { return tiers.front().off > 0 ? 1.0 : 0.0; });
}

double coverage(const Targets& truth, const Prediction& prediction) {
    return mean_over_rows(truth, prediction, [](const std::vector<Tier>& tiers) {
        double worst = 0;
        for (const Tier& tier : tiers) {
            if (tier.on > 0) worst = tier.rank();
        }
        return worst;
    });
}

double average_precision(const Targets& truth, const Prediction& prediction) {
    return mean_over_rows(truth, prediction, [](const std::vector<Tier>& tiers) {
        double sum = 0;
        for (const Tier& tier : tiers) sum += tier.on * tier.on_so_far / tier.rank();
        return tiers.back().on_so_far == 0 ? 1 : sum / tiers.back().on_so_far;
    });
}

}  // namespace mdcbench::labels
