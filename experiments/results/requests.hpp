#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

// The entries of "comparisons" and "figures", which a config and a manifest write alike.
namespace mdcbench {

class JsonValue;

constexpr double significance_level = 0.05;

/// The test that a comparison's table of scores goes with.
enum class TestKind {
    wilcoxon,         ///< across the data sets, in a table of its own
    paired_t,         ///< on each set's folds, as marks beside the scores
    corrected_t,      ///< the same, with Nadeau and Bengio's correction
    bonferroni_dunn,  ///< on the average ranks over the data sets, in a table and a diagram
};

/// In the order of the enumeration.
inline const std::vector<std::string> test_kind_names{"wilcoxon", "paired_t", "corrected_t",
                                                      "bonferroni_dunn"};

struct TestRule {
    TestKind kind = TestKind::wilcoxon;
    double level = significance_level;

    [[nodiscard]] bool is_on_folds() const {
        return kind == TestKind::paired_t || kind == TestKind::corrected_t;
    }
};

/// One entry of a config's "comparisons".
struct Comparison {
    std::string control;
    std::vector<std::string> against;
    std::string name;                   ///< for its files and labels; if empty, its number stands in
    std::string title;                  ///< may be empty
    std::vector<std::string> datasets;  ///< empty for all
    std::vector<std::string> metrics;   ///< likewise
    TestRule test;
};

/// Reads all but `control` and `against`, given the suite's data sets and metrics. Throws InputError.
[[nodiscard]] Comparison read_comparison_options(const JsonValue& entry,
                                                 const std::vector<std::string>& datasets,
                                                 const std::vector<std::string>& metrics);
/// Without the keys that have their defaults.
[[nodiscard]] nlohmann::json comparison_entry_json(const Comparison& comparison);

enum class FigureType {
    weights,        ///< heat map of the augmented features' weights (the paper's Fig. 3)
    curve,          ///< each metric against a parameter of a grid (the paper's Fig. 4) or of the protocol
    features,       ///< the features selected for each label
    correlations,   ///< heat map of the learned label correlations
    features_kept,  ///< each metric against the features per label that a grid's models use
};

/// One entry of a config's "figures", such as {"type": "weights", "method": "SFAM", "datasets": ["Voice"]}
/// or {"type": "curve", "method": "SFAM", "parameter": "lambda", "log": true}.
struct FigureRequest {
    FigureType type = FigureType::weights;
    /// A method's name in the suite. A curve names the entry whose grid it joins, or its MethodRecord::base,
    /// and features_kept may, to draw one grid in place of all. A curve along the protocol draws all by
    /// default.
    std::string method;
    std::vector<std::string> datasets;   ///< empty for all
    std::string parameter;               ///< a curve's horizontal axis
    bool log = false;                    ///< whether that axis is logarithmic
    std::vector<std::string> reference;  ///< methods that a curve shows as level lines
    std::vector<std::string> metrics;    ///< those that a curve shows; empty for all

    [[nodiscard]] bool is_curve() const {
        return type == FigureType::curve || type == FigureType::features_kept;
    }
};

/// In the order of the enumeration.
inline const std::vector<std::string> figure_types{"weights", "curve", "features", "correlations",
                                                   "features_kept"};

/// Reads one entry, or throws InputError. check_figures() in figure_contents.hpp checks the names in it.
[[nodiscard]] FigureRequest read_figure_request(const JsonValue& entry);
[[nodiscard]] nlohmann::json figure_request_json(const FigureRequest& request);

}  // namespace mdcbench
