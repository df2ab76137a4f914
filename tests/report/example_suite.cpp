#include "tests/report/example_suite.hpp"

namespace mdcbench::testing {

SuiteResults example_suite(const std::vector<std::string>& datasets,
                           const std::vector<std::string>& methods) {
    constexpr std::size_t folds = 3;
    SuiteResults suite{.name = "example",
                       .config = R"({"name":"example"})",
                       .environment = {"1.0.0", "a compiler", "a processor", 2},
                       .metrics = default_metrics()};
    for (const std::string& name : datasets) {
        suite.datasets.push_back(
            {.name = name,
             .rows = 30,
             .numeric_features = 2,
             .nominal_features = 1,
             .encoded_features = 3,
             .dimensions = {{"colour", {"blue", "green", "red"}, 2}, {"size", {"large", "small"}, 1}},
             .protocol = {.folds = folds},
             .splits = std::vector<SplitSize>(folds, {20, 10})});
    }
    for (const std::string& name : methods) suite.methods.push_back({.name = name, .base = name});
    for (std::size_t d = 0; d < datasets.size(); ++d) {
        for (std::size_t m = 0; m < methods.size(); ++m) {
            for (std::size_t f = 0; f < folds; ++f) {
                const auto method = static_cast<double>(m);
                const double score = 0.9 - 0.1 * method - 0.001 * static_cast<double>(d * (m + 1)) +
                                     0.01 * (static_cast<double>(f) - 1);
                suite.units.push_back({.dataset = d,
                                       .method = m,
                                       .fold = f,
                                       .scores = {{score, score, score}, {score - 0.05, score + 0.05}},
                                       .seconds = {1, 0.5, method}});
            }
        }
    }
    return suite;
}

SuiteResults varied_suite(const std::vector<std::string>& datasets, const std::vector<std::string>& methods) {
    SuiteResults suite = example_suite(datasets, methods);
    for (auto& unit : suite.units) {
        for (auto& score : unit.scores.metrics)
            score = score.value_or(0) +
                    1e-5 * static_cast<double>(unit.method) * (static_cast<double>(unit.fold) - 1);
    }
    return suite;
}

void skip(SuiteResults& suite, std::size_t method, std::size_t dataset, const std::string& why) {
    suite.methods[method].skipped.push_back({suite.datasets[dataset].name, why});
    std::erase_if(suite.units,
                  [&](const UnitResult& unit) { return unit.method == method && unit.dataset == dataset; });
}

ModelSummary example_model(const DatasetRecord& dataset, const std::vector<std::string>& three_features) {
    const Matrix<double> square =
        Matrix<double>::from_values(3, 3, {1, -0.5, 0, -0.5, 1, 0.123456, 0, 0.123456, 1});
    const Explanation explanation{
        .classes = {{0, 0}, {0, 2}, {1, 1}},
        .feature_weights = Matrix<double>::from_values(3, 3, {0, 0, -2, 0.5, 0, 1, 0, 0, 0}),
        .blocks = {{"knn_count", square}, {"svm_margin", square}},
        .correlations = square};
    return summarise(explanation, dataset.dimensions, three_features);
}

}  // namespace mdcbench::testing
