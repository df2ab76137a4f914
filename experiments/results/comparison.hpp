#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace mdcbench {

class JsonValue;

constexpr double significance_level = 0.05;

/// The test that a comparison's table of scores goes with.
enum class TestKind {
    wilcoxon,     ///< across the data sets, in a table of its own
    paired_t,     ///< on each set's folds, as marks beside the scores
    corrected_t,  ///< the same, with Nadeau and Bengio's correction
};

/// In the order of the enumeration.
inline const std::vector<std::string> test_kind_names{"wilcoxon", "paired_t", "corrected_t"};

struct TestRule {
    TestKind kind = TestKind::wilcoxon;
    double level = significance_level;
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

}  // namespace mdcbench
