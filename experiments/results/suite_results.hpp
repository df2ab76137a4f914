#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/metrics/metric.hpp"
#include "core/support/lists.hpp"
#include "core/support/parameters/parameter.hpp"
#include "core/support/warning.hpp"
#include "experiments/results/class_tally.hpp"
#include "experiments/results/dataset_kind.hpp"
#include "experiments/results/handicap.hpp"
#include "experiments/results/model_summary.hpp"
#include "experiments/results/requests.hpp"

// Everything a result folder stores. Put no absolute path or host name in it: folders get published.
namespace mdcbench {

enum class SplitSource { random, stratified, grouped, stored, train_test, time, holdout };
inline const std::vector<std::string> split_sources{"random",     "stratified", "grouped", "stored",
                                                    "train_test", "time",       "holdout"};

struct SplitSize {
    std::size_t train = 0;
    std::size_t test = 0;
};

/// The protocol that a data set was run with, which its stored folds and defaults may have changed from the
/// config's.
struct ProtocolRecord {
    SplitSource source = SplitSource::random;
    std::size_t folds = 10;  ///< per repeat
    std::size_t repeats = 1;
    std::uint64_t seed = 0;
    bool scaled_per_fold = false;  ///< scaling "fold", as against "dataset"
    std::string group;             ///< the column that grouped folds keep together
    std::string time;              ///< the column that puts the rows in order
    std::string weights;           ///< where the training rows' weights came from, if they had any
    Handicap handicap;

    /// "10 stored", "3 x 10 stratified", "train/test"
    [[nodiscard]] std::string folds_text() const;
};

struct FileChecksum {
    std::string file;  ///< a file's name, without its folder
    std::string sha256;
};

struct DatasetRecord {
    std::string name;
    std::string printed_as;  ///< its name in papers, if that is another; only older folders have one
    DatasetKind kind = DatasetKind::user;
    std::string credit;
    std::size_t rows = 0;
    std::size_t numeric_features = 0;  ///< "n" in the SFAM paper's Table 1
    std::size_t nominal_features = 0;  ///< "x" there
    std::size_t encoded_features = 0;
    std::vector<DimensionRecord> dimensions;
    ProtocolRecord protocol;
    std::vector<SplitSize> splits;  ///< one per fold, counting on through repeats
    std::vector<FileChecksum> checksums;
    Warnings warnings;  ///< from reading the data and making its folds

    [[nodiscard]] bool is_multi_label() const;
    /// As the config has it: without the label of its handicap.
    [[nodiscard]] std::string entry_name() const;
    [[nodiscard]] const std::string& printed_name() const { return printed_as.empty() ? name : printed_as; }
};

/// A data set that a method leaves out.
struct SkippedSet {
    std::string dataset;
    std::string why;
};

struct QuotedCell {
    std::string dataset;
    std::string metric;
    double mean = 0;
    std::optional<double> deviation;
    /// What it was measured on, if that is not the suite's file and folds: "other folds". Else empty.
    std::string measured_on;
};

/// The figures of a method that was not run here.
struct Quotation {
    std::string column;  ///< the method's name in the source
    std::string citation;
    std::vector<QuotedCell> cells;
};

/// What a user's method consists of.
struct CodeRecord {
    std::map<std::string, std::string> files;     ///< SHA-256 by name
    std::map<std::string, std::string> packages;  ///< version by name

    void add(CodeRecord more) {
        files.merge(more.files);
        packages.merge(more.packages);
    }
};

constexpr std::size_t max_seeds = 1'000;

/// In the order of ScoreKind.
inline const std::vector<std::string> score_kind_names{"none", "decision", "share", "probability"};

struct MethodRecord {
    std::string name;                 ///< unique in the suite
    std::string base;                 ///< the registered method; empty for an outside one
    std::vector<Setting> parameters;  ///< all of them, with defaults and grid values filled in
    std::vector<std::string> grid;    ///< the names of those parameters that a "grid" set
    ScoreKind score_kind = ScoreKind::none;
    /// What a reader of its scores must know ("a reconstruction, not the authors' model"); mostly empty.
    std::string note;
    std::vector<SkippedSet> skipped;
    std::optional<Quotation> quoted;
    CodeRecord code;
    std::size_t seeds = 1;  ///< how often it is run on each fold
    std::string latex;      ///< its name as LaTeX source; mostly empty

    /// Null unless it leaves that data set out.
    [[nodiscard]] const SkippedSet* skip_of(const std::string& dataset) const;
    /// Whether it has units on that data set: it is neither quoted nor skipped there.
    [[nodiscard]] bool runs_on(const std::string& dataset) const {
        return !quoted && skip_of(dataset) == nullptr;
    }
    /// For a point of a grid, the name of the config's entry: "KNN" for "KNN(k=8)". Else its own name.
    [[nodiscard]] std::string entry_name() const;
    /// The value of a parameter, if it has that one and it is a number.
    [[nodiscard]] std::optional<double> number(const std::string& parameter) const;
};

/// In the order of SuiteResults::metrics.
using MetricRow = std::vector<std::optional<double>>;

struct UnitScores {
    MetricRow metrics;
    std::vector<double> accuracy;  ///< one per dimension; NaN if all its test cells are blank
};

struct UnitSeconds {
    double fit = 0;      ///< without shared work
    double predict = 0;  ///< without shared work
    double shared = 0;   ///< the shared work that this unit used: what it would add if the method ran alone

    [[nodiscard]] double total() const { return fit + predict + shared; }
};

/// One (data set, method, fold). With several seeds, its scores and seconds are the means over them.
struct UnitResult {
    std::size_t dataset = 0;             ///< an index into SuiteResults::datasets
    std::size_t method = 0;              ///< an index into SuiteResults::methods
    std::size_t fold = 0;                ///< from 0, counting on through repeats
    std::optional<std::string> failure;  ///< why it failed; it then has no scores or times
    UnitScores scores;
    UnitSeconds seconds;
    Warnings warnings;
    std::vector<Setting> chosen;     ///< what nested tuning chose
    std::vector<MetricRow> by_seed;  ///< empty for a method with one seed
};

/// The model of a data set's first fold, for the figures.
struct ModelRecord {
    std::size_t dataset = 0;
    std::size_t method = 0;
    ModelSummary summary;
};

struct Environment {
    std::string version;  ///< of this program
    std::string compiler;
    std::string cpu;
    std::size_t threads = 1;
};

struct SuiteResults {
    std::string name;
    std::string description;  ///< optional: a sentence under the report's title
    std::string config;       ///< the config with all defaults filled in, as JSON text
    Environment environment;
    Metrics metrics;
    std::vector<DatasetRecord> datasets;
    std::vector<MethodRecord> methods;
    std::vector<Comparison> comparisons;  ///< if there are none, the first method is compared with the rest
    std::vector<FigureRequest> figures;
    std::vector<UnitResult> units;     ///< in any order; a unit that is not here is missing
    std::vector<ModelRecord> models;   ///< those that needs_model() asks for, in any order
    bool cpu_seconds = true;           ///< false if any time is wall time, as the first release took it
    std::vector<TallyRecord> tallies;  ///< as far as the units had them
};

/// The index of the data set or method with this name, or else with this name in another letter case.
[[nodiscard]] std::optional<std::size_t> position_of(const std::string& name,
                                                     const std::vector<std::string>& names);
[[nodiscard]] std::vector<std::string> dataset_names(const SuiteResults& suite);
[[nodiscard]] std::vector<std::string> method_names(const SuiteResults& suite);
[[nodiscard]] std::vector<std::string> keys_of(const Metrics& metrics);

/// The names of the data sets under each label of a handicap; one group if the protocol varies nothing. The
/// runs of one set are not independent, so no test or mean across data sets may span two groups.
[[nodiscard]] Gathered<std::string> sets_by_handicap(const SuiteResults& suite);

/// The suite with the data sets and metrics of this comparison alone, in its order. It keeps every method.
[[nodiscard]] SuiteResults part_for(const Comparison& comparison, const SuiteResults& suite);

/// The units by (data set, method), each with a place for every fold; null where a unit is missing.
/// Where a method does not run, there are no places.
using UnitGrid = Matrix<std::vector<const UnitResult*>>;
[[nodiscard]] UnitGrid unit_grid(const SuiteResults& suite);

struct UnitCounts {
    std::size_t planned = 0;
    std::size_t failed = 0;
    std::size_t missing = 0;
};
[[nodiscard]] UnitCounts count_units(const SuiteResults& suite);

}  // namespace mdcbench
