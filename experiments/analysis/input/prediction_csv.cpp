#include "experiments/analysis/input/prediction_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "core/io/csv/csv_read.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "core/table/table.hpp"
#include "experiments/document/wording.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// 1.0 and 1 are one class. Longer numbers stay text, as a double might not tell them apart.
std::string class_key(const std::string& cell) {
    constexpr double largest_exact = 1e15;
    const std::optional<double> number = plain_number(cell);
    return number && std::abs(*number) < largest_exact ? exact_number(*number + 0.0) : cell;
}

struct ClassFile {
    std::string name;
    CsvFile csv;

    ClassFile(const std::filesystem::path& path, const TextFormat& format)
        : name(path.string()), csv(read_csv(path, format)) {}

    [[noreturn]] void refuse(std::size_t line, std::string cause, std::string cure) const {
        throw InputError({.file = name, .line = line, .cause = std::move(cause), .cure = std::move(cure)});
    }

    [[nodiscard]] std::size_t column(const std::string& wanted) const {
        const std::optional<std::size_t> found = position_of(wanted, csv.header);
        if (!found)
            refuse(0, "has no column '" + wanted + "'",
                   "did you mean '" + nearest_name(wanted, csv.header) + "'?");
        return *found;
    }

    [[nodiscard]] std::vector<std::string> classes(const std::string& target) const {
        const std::size_t c = column(target);
        std::vector<std::string> keys;
        keys.reserve(csv.rows.size());
        for (const CsvRow& row : csv.rows) keys.push_back(class_key(row.cells[c]));
        return keys;
    }
};

/// One target in both files.
struct ClassPair {
    std::string name;
    std::vector<std::string> truth;
    std::vector<std::string> predicted;

    /// Predicted without fault, though no two rows share a value.
    [[nodiscard]] bool is_identifier() const {
        constexpr std::size_t fewest_telling_rows = 5;
        return truth.size() >= fewest_telling_rows && truth == predicted &&
               std::set<std::string>(truth.begin(), truth.end()).size() == truth.size();
    }
};

std::vector<std::string> shared_columns(const ClassFile& truth, const ClassFile& predicted,
                                        std::vector<std::string>& warnings) {
    std::vector<std::string> shared;
    std::vector<std::string> unmatched;
    for (const std::string& name : truth.csv.header) {
        if (!position_of(name, predicted.csv.header)) {
            unmatched.push_back(name);
        } else if (ClassPair{name, truth.classes(name), predicted.classes(name)}.is_identifier()) {
            warnings.push_back(
                "'" + name +
                "' looks like an identifier and is not scored; --targets names the columns to score");
        } else {
            shared.push_back(name);
        }
    }
    if (shared.empty()) {
        predicted.refuse(0, "has no target column in common with " + truth.name,
                         "start both files with a header that names the targets");
    }
    if (!unmatched.empty())
        warnings.push_back("not scored, as " + predicted.name +
                           " has no such column: " + listed(unmatched, 6));
    return shared;
}

/// Takes the rows that lack a true class out of both files.
void drop_unlabelled_rows(ClassFile& truth, ClassFile& predicted, const std::vector<std::string>& targets,
                          std::vector<std::string>& warnings) {
    std::vector<std::size_t> columns;
    columns.reserve(targets.size());
    for (const std::string& target : targets) columns.push_back(truth.column(target));
    std::size_t kept = 0;
    for (std::size_t i = 0; i < truth.csv.rows.size(); ++i) {
        const auto missing = [&](std::size_t c) {
            return truth.csv.rows[i].cells[c].empty() || truth.csv.rows[i].cells[c] == "?";
        };
        if (std::any_of(columns.begin(), columns.end(), missing)) continue;
        std::swap(truth.csv.rows[kept], truth.csv.rows[i]);
        std::swap(predicted.csv.rows[kept++], predicted.csv.rows[i]);
    }
    if (kept == 0)
        truth.refuse(0, "has no row with a class for every target", "check the file and --targets");
    if (kept < truth.csv.rows.size())
        warnings.push_back("left out " + counted(truth.csv.rows.size() - kept, "row") +
                           " without a true class");
    truth.csv.rows.resize(kept);
    predicted.csv.rows.resize(kept);
}

/// The columns TARGET=CLASS, by class.
std::map<std::string, std::size_t> class_score_columns(const ClassFile& predicted,
                                                       const std::string& target) {
    const std::string prefix = predicted.csv.header[predicted.column(target)] + "=";
    std::map<std::string, std::size_t> columns;
    for (std::size_t c = 0; c < predicted.csv.header.size(); ++c) {
        const std::string& name = predicted.csv.header[c];
        if (name.starts_with(prefix)) columns.emplace(class_key(name.substr(prefix.size())), c);
    }
    return columns;
}

DimensionRecord dimension_of(const std::string& name, const std::set<std::string>& classes,
                             const std::string& positive) {
    const std::vector<std::string> unordered(classes.begin(), classes.end());
    DimensionRecord dimension{.name = name, .positive = static_cast<ClassId>(classes.size() - 1)};
    for (const std::size_t index : category_order(unordered)) {
        if (unordered[index] == positive) dimension.positive = static_cast<ClassId>(dimension.classes.size());
        dimension.classes.push_back(unordered[index]);
    }
    return dimension;
}

std::vector<DimensionRecord> dimensions_of(const std::vector<ClassPair>& pairs, const ClassFile& predicted,
                                           const std::string& positive) {
    std::vector<std::set<std::string>> classes;
    std::set<std::string> all;
    for (const ClassPair& pair : pairs) {
        std::set<std::string>& own = classes.emplace_back(pair.truth.begin(), pair.truth.end());
        own.insert(pair.predicted.begin(), pair.predicted.end());
        for (const auto& [name, column] : class_score_columns(predicted, pair.name)) own.insert(name);
        all.insert(own.begin(), own.end());
    }
    if (!positive.empty() && !all.contains(positive)) {
        throw InputError({.key = "--positive",
                          .cause = "no target has the class '" + positive + "'",
                          .cure = "spell it as the files do"});
    }
    std::vector<DimensionRecord> dimensions;
    for (std::size_t j = 0; j < pairs.size(); ++j) {
        // A label that is never on must not take "off" for its positive class.
        dimensions.push_back(dimension_of(pairs[j].name, all.size() == 2 ? all : classes[j], positive));
    }
    return dimensions;
}

Matrix<ClassId> class_matrix(const std::vector<ClassPair>& pairs, std::vector<std::string> ClassPair::*side,
                             const std::vector<DimensionRecord>& dimensions) {
    Matrix<ClassId> ids(pairs.front().truth.size(), pairs.size());
    for (std::size_t j = 0; j < pairs.size(); ++j) {
        std::map<std::string, ClassId> numbers;
        for (const std::string& name : dimensions[j].classes)
            numbers.emplace(name, static_cast<ClassId>(numbers.size()));
        for (std::size_t i = 0; i < ids.rows(); ++i) ids(i, j) = numbers.at((pairs[j].*side)[i]);
    }
    return ids;
}

/// Reads one row's scores of one target, and returns whether they are probabilities. A class without
/// a score is the least likely.
bool read_class_scores(std::span<double> scores, const ClassFile& file, const CsvRow& row,
                       const std::vector<std::optional<std::size_t>>& columns) {
    constexpr double rounding_allowance = 1e-3;
    double sum = 0;
    bool shares = true;
    for (std::size_t a = 0; a < scores.size(); ++a) {
        scores[a] = -std::numeric_limits<double>::infinity();
        if (!columns[a] || row.cells[*columns[a]].empty()) continue;
        const std::optional<double> score = plain_number(row.cells[*columns[a]]);
        if (!score)
            file.refuse(row.line, "'" + row.cells[*columns[a]] + "' is not a score",
                        "write a number with a decimal point, or nothing");
        scores[a] = *score;
        sum += *score;
        shares = shares && *score >= 0;
    }
    return shares && std::abs(sum - 1) <= rounding_allowance;
}

/// Leaves the prediction without scores unless every target has a column for two classes or for its only one.
void add_class_scores(Prediction& prediction, const ClassFile& file,
                      const std::vector<DimensionRecord>& dimensions) {
    std::vector<std::vector<std::optional<std::size_t>>> columns;
    std::size_t total = 0;
    for (const DimensionRecord& dimension : dimensions) {
        const std::map<std::string, std::size_t> found = class_score_columns(file, dimension.name);
        if (found.size() < std::min<std::size_t>(2, dimension.classes.size())) return;
        columns.emplace_back();
        for (const std::string& name : dimension.classes) {
            columns.back().push_back(found.contains(name) ? std::optional(found.at(name)) : std::nullopt);
        }
        total += dimension.classes.size();
    }
    prediction.scores = Matrix<double>(file.csv.rows.size(), total);
    prediction.kind = ScoreKind::probability;
    for (std::size_t i = 0; i < file.csv.rows.size(); ++i) {
        std::size_t first = 0;
        for (const auto& own : columns) {
            if (!read_class_scores(prediction.scores.row(i).subspan(first, own.size()), file,
                                   file.csv.rows[i], own))
                prediction.kind = ScoreKind::decision;
            first += own.size();
        }
    }
}

ClassPair read_class_pair(const ClassFile& truth, const ClassFile& predicted, const std::string& target,
                          std::vector<std::string>& warnings) {
    ClassPair pair{truth.csv.header[truth.column(target)], truth.classes(target), predicted.classes(target)};
    for (std::size_t i = 0; i < pair.predicted.size(); ++i) {
        if (pair.predicted[i].empty())
            predicted.refuse(predicted.csv.rows[i].line, "'" + target + "' has no prediction",
                             "predict a class for every row");
    }
    const std::set<std::string> known(pair.truth.begin(), pair.truth.end());
    if (std::none_of(pair.predicted.begin(), pair.predicted.end(),
                     [&](const std::string& name) { return known.contains(name); })) {
        warnings.push_back("no predicted class of '" + target +
                           "' is among its true ones; check that both files spell them alike");
    }
    return pair;
}

/// Hamming loss and subset accuracy only restate the first two metrics, so they are kept for multi-label
/// data.
Metrics applicable_metrics(bool multi_label, ScoreKind kind) {
    Metrics metrics;
    for (const Metric& metric : all_metrics()) {
        const bool restated = metric.key == "hamming_loss" || metric.key == "subset_accuracy";
        if (!why_not(metric, multi_label, kind) && (multi_label || !restated)) metrics.push_back(&metric);
    }
    return metrics;
}

}  // namespace

ScoredPredictions score_prediction_csv(const std::filesystem::path& truth_path,
                                       const std::filesystem::path& predicted_path,
                                       const PredictionCsvOptions& options) {
    ClassFile truth(truth_path, options.format);
    ClassFile predicted(predicted_path, options.format);
    if (truth.csv.rows.size() != predicted.csv.rows.size()) {
        predicted.refuse(0,
                         fmt::format("has {}, but {} has {}", counted(predicted.csv.rows.size(), "row"),
                                     truth.name, truth.csv.rows.size()),
                         "give one prediction per row, in the same order, under a header");
    }
    ScoredPredictions result;
    for (const ClassFile* file : {&truth, &predicted}) {
        for (const std::string& warning : file->csv.warnings)
            result.warnings.push_back(file->name + ": " + warning);
    }
    const std::vector<std::string> targets =
        options.targets.empty() ? shared_columns(truth, predicted, result.warnings) : options.targets;
    drop_unlabelled_rows(truth, predicted, targets, result.warnings);
    std::vector<ClassPair> pairs;
    std::set<std::size_t> columns;
    for (const std::string& target : targets) {
        if (columns.insert(truth.column(target)).second)
            pairs.push_back(read_class_pair(truth, predicted, target, result.warnings));
    }
    result.rows = truth.csv.rows.size();
    result.dimensions = dimensions_of(pairs, predicted, class_key(options.positive));

    std::vector<std::size_t> class_counts;
    std::vector<ClassId> positive;
    for (const DimensionRecord& dimension : result.dimensions) {
        class_counts.push_back(dimension.classes.size());
        positive.push_back(dimension.positive);
    }
    const Targets y(class_matrix(pairs, &ClassPair::truth, result.dimensions), class_counts, positive);
    Prediction prediction{.classes = class_matrix(pairs, &ClassPair::predicted, result.dimensions)};
    add_class_scores(prediction, predicted, result.dimensions);
    result.metrics = applicable_metrics(y.is_multi_label(), prediction.kind);
    result.scores.accuracy = dimension_accuracy(y.classes(), prediction.classes);
    for (const Metric* metric : result.metrics)
        result.scores.metrics.push_back(measure(*metric, y, prediction));
    return result;
}

}  // namespace mdcbench
