#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/metrics/metric.hpp"
#include "core/model/registry.hpp"
#include "core/support/json.hpp"
#include "experiments/analysis/published/published.hpp"
#include "experiments/results/suite_results.hpp"
#include "experiments/suite/config/program_parameter.hpp"
#include "experiments/suite/config/protocol.hpp"
#include "mdcbench/methods.hpp"
#include "mdcbench/suite.hpp"

namespace mdcbench {

/// How encoded features are written for other programs.
enum class FeatureFormat {
    csv,  ///< every cell
    mtx,  ///< Matrix Market: the cells that are not zero
};
inline const std::vector<std::string> feature_formats{"csv", "mtx"};

/// A program that is run once per fold, or a Python class that workers keep loaded.
struct OutsideProgram {
    std::vector<std::string> command;          ///< for a class, "python3" and its file or module
    std::vector<std::string> files;            ///< more files that its results depend on
    std::vector<ProgramParameter> parameters;  ///< handed over in task.json
    double time_limit = 3600;                  ///< seconds per fold
    FeatureFormat format = FeatureFormat::csv;
    ScoreKind scores = ScoreKind::none;
    std::string python;   ///< "FILE.py:NAME" or "MODULE:NAME"; empty for a program
    bool sparse = false;  ///< whether a class gets sparse matrices
};

/// A method that the library's caller brings, at one point of its grid.
struct OwnCandidate : OwnMethod {
    std::vector<ProgramParameter> parameters;
};

/// Predictions made elsewhere from exported folds.
struct ImportedPredictions {
    std::filesystem::path folder;  ///< relative to the config
    ScoreKind scores = ScoreKind::none;
};

/// A column of a paper's table, in place of a method that is run.
struct QuotedColumn {
    std::string source;  ///< as the config has it: a built-in source's name, or a path
    std::string column;
    Published figures;
};

using MethodSource =
    std::variant<MethodSettings, OutsideProgram, ImportedPredictions, OwnCandidate, QuotedColumn>;

/// The data sets that a method leaves out.
struct Skip {
    std::vector<std::string> datasets;
    std::string why;
};

/// One entry of a config's "methods".
struct MethodConfig {
    std::string name;
    std::vector<std::string> grid;                 ///< the parameters in which the candidates differ
    std::vector<MethodSource> candidates;          ///< one per combination of the grid's values; at least one
    std::vector<std::vector<Setting>> points{{}};  ///< for each candidate, its value of each of `grid`
    std::optional<TuningOptions> tuning;
    Skip skip;
    std::optional<std::size_t> seeds;  ///< in place of the protocol's
    std::string latex;
};

/// `keys`, and those that an entry of any kind may have.
[[nodiscard]] std::vector<std::string> with_common_keys(std::vector<std::string> keys);

/// One method, or one for each combination if "method" or "learner" is a list.
/// Paths are taken from `folder`. `first_metric` is what tuning goes by unless the entry says otherwise.
/// `own` is the method of the user's program that the entry names, if any.
[[nodiscard]] std::vector<MethodConfig> read_methods(const JsonValue& entry,
                                                     const std::filesystem::path& folder,
                                                     const Metric& first_metric,
                                                     const OwnMethod* own = nullptr);
/// For an entry that has the key "quoted".
[[nodiscard]] QuotedColumn read_quoted_column(const JsonValue& entry, const std::filesystem::path& folder);
/// A registered method with its defaults. Throws InputError with the nearest valid name.
[[nodiscard]] MethodConfig default_method(const std::string& name);
/// Reads a metric's key, in any letter case.
[[nodiscard]] const Metric& read_metric(const JsonValue& key);

/// The table columns that an entry stands for: itself if it is tuned or has no grid, else one method per
/// candidate, named like "KNN(k=8)".
[[nodiscard]] std::vector<MethodConfig> expand_grid(const MethodConfig& entry);

/// Those of a user's method; none for any other.
[[nodiscard]] std::span<const ProgramParameter> given_parameters(const MethodSource& source);
/// Every parameter of a candidate with its value; those of the grid are named as the grid names them.
[[nodiscard]] std::vector<Setting> settings_of(const MethodConfig& method, std::size_t candidate);
/// The distinct values of one of the grid's parameters, in the config's order.
[[nodiscard]] std::vector<ParameterValue> grid_values(const MethodConfig& method, std::size_t axis);
/// How often it runs on each fold: once if the seed cannot matter.
[[nodiscard]] std::size_t seeds_of(const MethodConfig& method, std::size_t protocol_seeds);
/// The weakest kind among the candidates.
[[nodiscard]] ScoreKind score_kind_of(const MethodConfig& method);

// The entries of a config's "methods" that are the user's own. Paths are taken from `folder`.

/// For an entry with the key "command" or "python", without its parameters.
[[nodiscard]] OutsideProgram read_program(const JsonValue& entry, const std::filesystem::path& folder);
/// What workers need to load a class that is part of a built-in method. Throws InputError.
[[nodiscard]] OutsideProgram python_program(const PythonClass& used, const std::filesystem::path& folder);
/// For one with the key "predictions".
[[nodiscard]] ImportedPredictions read_imported(const JsonValue& entry, const std::filesystem::path& folder);

}  // namespace mdcbench
