#include "core/metrics/metric.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "core/table/targets.hpp"
#include "mdcbench/error.hpp"
#include "mdcbench/metrics.hpp"

namespace mdcbench {
namespace {

void require_same_shape(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    if (std::ranges::all_of(truth.values(), [](ClassId a) { return a == no_class; }))
        throw std::invalid_argument("there are no classes to score");
    if (truth.rows() != predicted.rows() || truth.cols() != predicted.cols()) {
        throw std::invalid_argument("the true and the predicted classes differ in shape");
    }
}

struct Count {
    double right = 0;
    double all = 0;

    void add(ClassId truth, ClassId predicted) {
        all += truth != no_class ? 1 : 0;
        right += truth != no_class && truth == predicted ? 1 : 0;
    }
};

/// The share of rows with at most `allowed` wrong dimensions.
double share_of_rows_within(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted, double allowed) {
    require_same_shape(truth, predicted);
    Count rows;
    for (std::size_t i = 0; i < truth.rows(); ++i) {
        Count cells;
        for (std::size_t j = 0; j < truth.cols(); ++j) cells.add(truth(i, j), predicted(i, j));
        if (cells.all > 0) rows = {rows.right + (cells.all - cells.right <= allowed ? 1 : 0), rows.all + 1};
    }
    return rows.right / rows.all;
}

struct ClassCount {
    double rows = 0;
    double answers = 0;
    double right = 0;
};

using ClassValues = std::vector<double>;

/// For each dimension that is not all blank, right / whole(count) of each class for which that is defined.
std::vector<ClassValues> of_each_class(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted,
                                       double (*whole)(const ClassCount&)) {
    std::vector<ClassValues> dimensions;
    for (std::size_t j = 0; j < truth.cols(); ++j) {
        std::vector<ClassCount> counts;
        for (std::size_t i = 0; i < truth.rows(); ++i) {
            if (truth(i, j) == no_class) continue;
            counts.resize(std::max<std::size_t>({counts.size(), truth(i, j) + 1, predicted(i, j) + 1}));
            counts[truth(i, j)].rows += 1;
            if (predicted(i, j) != no_class) counts[predicted(i, j)].answers += 1;
            counts[truth(i, j)].right += truth(i, j) == predicted(i, j) ? 1 : 0;
        }
        ClassValues values;
        for (const ClassCount& count : counts) {
            if (whole(count) > 0) values.push_back(count.right / whole(count));
        }
        if (!values.empty()) dimensions.push_back(std::move(values));
    }
    return dimensions;
}

std::vector<ClassValues> class_recalls(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return of_each_class(truth, predicted, [](const ClassCount& count) { return count.rows; });
}

double plain_mean(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The mean over the dimensions of the mean recall of the classes that occur.
double balanced_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return plain_mean(mapped(class_recalls(truth, predicted), plain_mean));
}

/// The least balanced accuracy of any dimension.
double worst_balanced_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return std::ranges::min(mapped(class_recalls(truth, predicted), plain_mean));
}

/// The least recall of any class that occurs.
double worst_class_recall(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return std::ranges::min(mapped(class_recalls(truth, predicted), std::ranges::min));
}

/// The mean over the dimensions of the mean F1 of the classes that occur or are predicted.
double class_f1(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    const auto whole = [](const ClassCount& count) { return (count.rows + count.answers) / 2; };
    return plain_mean(mapped(of_each_class(truth, predicted, whole), plain_mean));
}

double hamming_loss(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return 1 - hamming_score(truth, predicted);
}

/// The mean of -ln p(true class) over rows and dimensions.
double log_loss(const Targets& truth, const Prediction& prediction) {
    constexpr double least_probability = 1e-15;  // keeps a class that training lacked from costing infinity
    double sum = 0;
    double cells = 0;
    for (std::size_t i = 0; i < truth.rows(); ++i) {
        for (std::size_t j = 0, first = 0; j < truth.dimensions(); first += truth.class_counts()[j++]) {
            if (truth(i, j) == no_class) continue;
            sum -= std::log(std::max(least_probability, prediction.scores(i, first + truth(i, j))));
            ++cells;
        }
    }
    return sum / cells;
}

// The metrics of multi-label data, where a label is on if it has its positive class. A label's score
// is its positive class's score less the other's. Tied scores all take the worst of their ranks.
namespace labels {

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

/// Over the rows that are not all blank.
double mean_over_rows(const Targets& truth, const Prediction& prediction,
                      double (*of_row)(const std::vector<Tier>&)) {
    Matrix<Scored> scored = scored_labels(truth, prediction);
    double sum = 0;
    double rows = 0;
    for (std::size_t i = 0; i < scored.rows(); ++i) {
        const std::vector<Tier> tiers = tiers_of(scored.row(i));
        if (tiers.back().rank() == 0) continue;
        sum += of_row(tiers);
        ++rows;
    }
    return sum / rows;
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

/// 2 TP / (2 TP + FP + FN) over all cells; 0 / 0 is 0.
double micro_f1(const Targets& truth, const Prediction& prediction) {
    Confusion all;
    for (std::size_t j = 0; j < truth.dimensions(); ++j) all.add_label(truth, prediction, j);
    return all.f1(0);
}

/// The mean of that over the labels.
double macro_f1(const Targets& truth, const Prediction& prediction) {
    return mean_f1(truth, prediction, 0);
}

/// The same with 0 / 0 as 1, which is the rule of Mulan.
double macro_f1_mulan(const Targets& truth, const Prediction& prediction) {
    return mean_f1(truth, prediction, 1);
}

/// The mean area under the ROC curve of the labels that are both on and off; nothing if none is.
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

// The others are means over the rows.

/// 2 TP / (2 TP + FP + FN) over a row's labels; 0 / 0 is 0.
double example_f1(const Targets& truth, const Prediction& prediction) {
    return mean_over_examples(truth, prediction, [](const Confusion& row) { return row.f1(0); });
}

/// TP / (TP + FP + FN) likewise.
double jaccard(const Targets& truth, const Prediction& prediction) {
    return mean_over_examples(truth, prediction, [](const Confusion& row) { return row.jaccard(); });
}

/// The share of (on, off) pairs of labels in the wrong order; 0 for a row without such a pair.
double ranking_loss(const Targets& truth, const Prediction& prediction) {
    return mean_over_rows(truth, prediction, [](const std::vector<Tier>& tiers) {
        const double pairs = tiers.back().on_so_far * tiers.back().off_so_far;
        double reversed = 0;
        for (const Tier& tier : tiers) reversed += tier.on * tier.off_so_far;
        return pairs == 0 ? 0 : reversed / pairs;
    });
}

/// 1 if a label with the top score is off.
double one_error(const Targets& truth, const Prediction& prediction) {
    return mean_over_rows(truth, prediction,
                          [](const std::vector<Tier>& tiers) { return tiers.front().off > 0 ? 1.0 : 0.0; });
}

/// The worst rank, from 1, of a label that is on; 0 if none is.
double coverage(const Targets& truth, const Prediction& prediction) {
    return mean_over_rows(truth, prediction, [](const std::vector<Tier>& tiers) {
        double worst = 0;
        for (const Tier& tier : tiers) {
            if (tier.on > 0) worst = tier.rank();
        }
        return worst;
    });
}

/// The mean precision at the ranks of the labels that are on; 1 if none is.
double average_precision(const Targets& truth, const Prediction& prediction) {
    return mean_over_rows(truth, prediction, [](const std::vector<Tier>& tiers) {
        double sum = 0;
        for (const Tier& tier : tiers) sum += tier.on * tier.on_so_far / tier.rank();
        return tiers.back().on_so_far == 0 ? 1 : sum / tiers.back().on_so_far;
    });
}

}  // namespace labels

template <auto function>
std::optional<double> of_classes(const Targets& truth, const Prediction& prediction) {
    return function(truth.classes(), prediction.classes);
}

template <auto function>
std::optional<double> of_prediction(const Targets& truth, const Prediction& prediction) {
    return function(truth, prediction);
}

constexpr auto metric_table = [] {
    using enum Better;
    using enum MetricInput;
    return std::to_array<Metric>({
        {"hamming_score", "Hamming Score", "HS", higher, classes, false, of_classes<hamming_score>},
        {"exact_match", "Exact Match", "EM", higher, classes, false, of_classes<exact_match>},
        {"sub_exact_match", "Sub-Exact Match", "SEM", higher, classes, false, of_classes<sub_exact_match>},
        {"hamming_loss", "Hamming Loss", "HL", lower, classes, false, of_classes<hamming_loss>},
        {"subset_accuracy", "Subset Accuracy", "SA", higher, classes, false, of_classes<exact_match>},
        {"micro_f1", "Micro F1", "MiF1", higher, classes, true, of_prediction<labels::micro_f1>},
        {"macro_f1", "Macro F1", "MaF1", higher, classes, true, of_prediction<labels::macro_f1>},
        {"macro_f1_mulan", "Macro F1 (Mulan)", "MaF1-M", higher, classes, true,
         of_prediction<labels::macro_f1_mulan>},
        {"example_f1", "Example F1", "ExF1", higher, classes, true, of_prediction<labels::example_f1>},
        {"jaccard", "Jaccard Index", "Jac", higher, classes, true, of_prediction<labels::jaccard>},
        {"macro_auc", "Macro AUC", "AUC", higher, scores, true, of_prediction<labels::macro_auc>},
        {"ranking_loss", "Ranking Loss", "RL", lower, scores, true, of_prediction<labels::ranking_loss>},
        {"one_error", "One-Error", "OE", lower, scores, true, of_prediction<labels::one_error>},
        {"coverage", "Coverage", "Cov", lower, scores, true, of_prediction<labels::coverage>},
        {"average_precision", "Average Precision", "AP", higher, scores, true,
         of_prediction<labels::average_precision>},
        {"log_loss", "Log Loss", "LL", lower, probabilities, false, of_prediction<log_loss>},
        {"balanced_accuracy", "Balanced Accuracy", "BA", higher, classes, false,
         of_classes<balanced_accuracy>},
        {"class_f1", "Class F1", "CF1", higher, classes, false, of_classes<class_f1>},
        {"worst_balanced_accuracy", "Worst Balanced Accuracy", "WBA", higher, classes, false,
         of_classes<worst_balanced_accuracy>},
        {"worst_class_recall", "Worst Class Recall", "WCR", higher, classes, false,
         of_classes<worst_class_recall>},
    });
}();

}  // namespace

double hamming_score(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    require_same_shape(truth, predicted);
    Count cells;
    for (std::size_t at = 0; at < truth.values().size(); ++at)
        cells.add(truth.values()[at], predicted.values()[at]);
    return cells.right / cells.all;
}

double exact_match(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return share_of_rows_within(truth, predicted, 0);
}

double sub_exact_match(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    return share_of_rows_within(truth, predicted, 1);
}

std::vector<double> dimension_accuracy(const Matrix<ClassId>& truth, const Matrix<ClassId>& predicted) {
    require_same_shape(truth, predicted);
    std::vector<double> accuracy(truth.cols());
    for (std::size_t j = 0; j < truth.cols(); ++j) {
        Count cells;
        for (std::size_t i = 0; i < truth.rows(); ++i) cells.add(truth(i, j), predicted(i, j));
        accuracy[j] = cells.right / cells.all;
    }
    return accuracy;
}

std::span<const Metric> all_metrics() {
    return metric_table;
}

Metrics default_metrics() {
    return {find_metric("hamming_score"), find_metric("exact_match"), find_metric("sub_exact_match")};
}

const Metric* find_metric(std::string_view key) {
    for (const Metric& metric : metric_table) {
        if (metric.key == key) return &metric;
    }
    return nullptr;
}

const Metric& metric_named(std::string_view key) {
    if (const Metric* metric = find_metric(lower_case(key))) return *metric;
    throw InputError({.key = "metric",
                      .cause = "there is no metric '" + std::string(key) + "'",
                      .cure = did_you_mean(key, metric_keys())});
}

std::vector<MetricDescription> describe_metrics() {
    return mapped(metric_table, [](const Metric& metric) {
        return MetricDescription{std::string(metric.key), std::string(metric.title),
                                 metric.better == Better::higher, metric.input != MetricInput::classes};
    });
}

std::vector<std::string> metric_keys() {
    return mapped(metric_table, [](const Metric& metric) { return std::string(metric.key); });
}

std::optional<std::string_view> why_not(const Metric& metric, bool multi_label, ScoreKind kind) {
    if (metric.multi_label_only && !multi_label) return "needs multi-label data (two classes a dimension)";
    if (metric.input == MetricInput::scores && kind == ScoreKind::none)
        return "needs a method that gives scores";
    if (metric.input == MetricInput::probabilities && !sums_to_one(kind)) {
        return "needs a method that gives probabilities";
    }
    return std::nullopt;
}

std::optional<double> measure(const Metric& metric, const Targets& truth, const Prediction& prediction) {
    require_same_shape(truth.classes(), prediction.classes);
    if (why_not(metric, truth.is_multi_label(), prediction.kind)) return std::nullopt;
    const std::vector<std::size_t>& counts = truth.class_counts();
    const std::size_t classes = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    if (metric.input != MetricInput::classes &&
        (prediction.scores.rows() != truth.rows() || prediction.scores.cols() != classes)) {
        throw std::invalid_argument("the scores need a row per test row and a column per class");
    }
    return metric.compute(truth, prediction);
}

}  // namespace mdcbench
