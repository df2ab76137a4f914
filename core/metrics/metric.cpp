#include "core/metrics/metric.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"
#include "mdcbench/metrics.hpp"

namespace mdcbench {
namespace {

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
    std::vector<MetricDescription> all;
    all.reserve(metric_table.size());
    for (const Metric& metric : metric_table) {
        all.push_back({std::string(metric.key), std::string(metric.title), metric.better == Better::higher,
                       metric.input != MetricInput::classes});
    }
    return all;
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
