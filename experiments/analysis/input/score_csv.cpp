#include "experiments/analysis/input/score_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/io/csv/csv_read.hpp"
#include "core/support/limits.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "experiments/results/result_folder.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// "Data Set" and "data_set" are both "dataset".
std::string bare_name(std::string_view name) {
    std::string bare = lower_case(name);
    std::erase_if(bare, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return bare;
}

const Metric* recognised_metric(const std::string& name) {
    const std::string bare = bare_name(name);
    for (const Metric& metric : all_metrics()) {
        if (bare == bare_name(metric.key) || name == metric.abbreviation) return &metric;
    }
    return nullptr;
}

/// Which column holds what.
struct ScoreLayout {
    std::optional<std::size_t> dataset, method, metric, fold, repeat, value;
    std::vector<std::size_t> numbers;

    explicit ScoreLayout(const std::vector<std::string>& header) {
        for (std::size_t c = 0; c < header.size(); ++c) numbers.push_back(c);
        const auto take = [&](std::initializer_list<std::string_view> names) -> std::optional<std::size_t> {
            for (const std::string_view name : names) {
                for (const std::size_t c : numbers) {
                    if (bare_name(header[c]) != name) continue;
                    std::erase(numbers, c);
                    return c;
                }
            }
            return std::nullopt;
        };
        dataset = take({"dataset", "datasets", "datasetname", "data", "task", "problem"});
        method =
            take({"method", "methodname", "algorithm", "classifier", "classifiername", "model", "learner"});
        metric = take({"metric", "measure"});
        fold = take({"fold", "split"});
        repeat = take({"repeat", "repetition", "run", "seed"});
        if (method) value = take({"value", "score", "mean"});
        if (value) numbers = {*value};
        // A wide table's first column names the data sets, whatever its heading.
        if (!dataset && !method && !fold && !numbers.empty() && numbers.front() == 0) {
            dataset = 0;
            numbers.erase(numbers.begin());
        }
    }
};

/// Numbers names in the order in which they first come.
struct NameIndex {
    std::vector<std::string> names;
    std::map<std::string, std::size_t> positions;

    std::size_t add(const std::string& name) {
        const auto [entry, added] = positions.emplace(name, names.size());
        if (added) names.push_back(name);
        return entry->second;
    }
};

class ScoreCsvReader {
public:
    ScoreCsvReader(const std::filesystem::path& path, const ScoreCsvOptions& options)
        : path_(path),
          options_(options),
          csv_(read_csv(path, options.format)),
          layout_(csv_.header),
          mark_(decimal_mark()) {}

    ScoreCsv read() {
        for (const CsvRow& row : csv_.rows) {
            for (const std::size_t column : layout_.numbers) add_score(row, column);
        }
        if (methods_.names.size() < 2) {
            refuse(
                0, "has the scores of fewer than two methods",
                "give the columns dataset, method and value; or a column dataset, and then one per method");
        }
        ScoreCsv result{.board = {.datasets = datasets_.names, .methods = methods_.names},
                        .assumptions = csv_.warnings};
        for (const std::size_t metric : wanted_metrics())
            result.board.metrics.push_back(metric_scores(metric, result.assumptions));
        add_fold_ratios(result);
        return result;
    }

private:
    struct Folds {
        NameIndex all;                    ///< of every repeat
        std::set<std::string> in_repeat;  ///< the values of the fold column
    };

    [[noreturn]] void refuse(std::size_t line, std::string cause, std::string cure) const {
        throw InputError(
            {.file = path_.string(), .line = line, .cause = std::move(cause), .cure = std::move(cure)});
    }

    [[nodiscard]] DecimalMark decimal_mark() const {
        const auto some_number_has = [&](char mark) {
            return std::any_of(csv_.rows.begin(), csv_.rows.end(), [&](const CsvRow& row) {
                return std::any_of(layout_.numbers.begin(), layout_.numbers.end(), [&](std::size_t c) {
                    return row.cells[c].find(mark) != std::string::npos;
                });
            });
        };
        return some_number_has(',') && !some_number_has('.') ? DecimalMark::comma : DecimalMark::point;
    }

    /// A table copied from a paper has ".925±.035".
    [[nodiscard]] std::optional<double> number_at(const CsvRow& row, std::size_t column) const {
        const std::string_view cell = row.cells[column];
        if (cell.empty() || cell == "-" || cell == "–" || marks_missing_number(cell)) return std::nullopt;
        const std::optional<double> value = written_number(trim(cell.substr(0, cell.find("±"))), mark_);
        if (value && std::abs(*value) < largest_score) return value;
        refuse(row.line, fmt::format("'{}' in column '{}' is not a score", cell, csv_.header[column]),
               "leave a missing score empty, and call a column of names dataset, method, metric, fold or "
               "repeat");
    }

    [[nodiscard]] std::string name_at(const CsvRow& row, std::optional<std::size_t> column,
                                      std::string otherwise) const {
        if (!column) return otherwise;
        if (row.cells[*column].empty())
            refuse(row.line, "column '" + csv_.header[*column] + "' is empty", "give every row its name");
        return row.cells[*column];
    }

    void add_score(const CsvRow& row, std::size_t column) {
        const bool column_is_metric = layout_.method && !layout_.value;
        std::string metric = name_at(row, layout_.metric, column_is_metric ? csv_.header[column] : "score");
        if (layout_.metric && column_is_metric && layout_.numbers.size() > 1)
            metric += " " + csv_.header[column];
        const std::size_t dataset = datasets_.add(name_at(row, layout_.dataset, path_.stem().string()));
        const std::size_t method = methods_.add(name_at(row, layout_.method, csv_.header[column]));
        folds_.resize(datasets_.names.size());
        const std::string fold = name_at(row, layout_.fold, "");
        folds_[dataset].in_repeat.insert(fold);
        const std::size_t place = folds_[dataset].all.add(name_at(row, layout_.repeat, "") + '\n' + fold);
        const std::optional<double> value = number_at(row, column);
        const auto [entry, added] =
            scores_.emplace(std::array{metrics_.add(metric), dataset, method, place}, value);
        if (!added && entry->second != value) {
            refuse(row.line,
                   fmt::format("{} on {} has a second, different {}", methods_.names[method],
                               datasets_.names[dataset], metric),
                   "tell such rows apart by a column fold, repeat or metric");
        }
    }

    [[nodiscard]] std::vector<std::size_t> wanted_metrics() const {
        std::vector<std::size_t> wanted;
        for (const std::string& name : options_.metrics) {
            const std::optional<std::size_t> metric = position_of(name, metrics_.names);
            if (!metric)
                refuse(0, "has no metric '" + name + "'",
                       "did you mean '" + nearest_name(name, metrics_.names) + "'?");
            wanted.push_back(*metric);
        }
        for (std::size_t metric = 0; metric < metrics_.names.size() && options_.metrics.empty(); ++metric) {
            if (!metrics_.names[metric].starts_with(accuracy_prefix)) wanted.push_back(metric);
        }
        if (wanted.empty())
            refuse(0, "has only accuracies per dimension", "choose among them with --metrics");
        return wanted;
    }

    /// A fold that no method has a score on is left out. A method that lacks any other has no mean.
    void fill_cells(std::span<ScoreCell> cells, std::size_t metric, std::size_t dataset) const {
        std::vector<std::vector<std::optional<double>>> folds(cells.size());
        for (std::size_t place = 0; place < folds_[dataset].all.names.size(); ++place) {
            std::vector<std::optional<double>> values(cells.size());
            for (std::size_t m = 0; m < cells.size(); ++m) {
                if (const auto found = scores_.find({metric, dataset, m, place}); found != scores_.end())
                    values[m] = found->second;
            }
            if (std::all_of(values.begin(), values.end(), [](const auto& value) { return !value; })) continue;
            for (std::size_t m = 0; m < cells.size(); ++m) folds[m].push_back(values[m]);
        }
        for (std::size_t m = 0; m < cells.size(); ++m) {
            const bool whole = std::find(folds[m].begin(), folds[m].end(), std::nullopt) == folds[m].end();
            if (whole && !folds[m].empty()) cells[m] = ScoreCell::of(std::move(folds[m]));
        }
    }

    MetricScores metric_scores(std::size_t index, std::vector<std::string>& assumptions) const {
        const std::string& name = metrics_.names[index];
        MetricScores metric{name, name, name, options_.lower_is_better ? Better::lower : Better::higher};
        if (const Metric* known = recognised_metric(name)) {
            metric = {name, std::string(known->title), std::string(known->abbreviation), known->better};
        } else if (!options_.lower_is_better && !bare_name(name).starts_with("accuracy")) {
            assumptions.push_back("A higher '" + name +
                                  "' is taken to be better; if it is not, give --lower-is-better.");
        }
        const auto cells =
            static_cast<double>(metrics_.names.size() * datasets_.names.size() * methods_.names.size());
        require_memory(cells * sizeof(ScoreCell),
                       "a table of every data set, method and metric in " + path_.string());
        metric.cells = Matrix<ScoreCell>(datasets_.names.size(), methods_.names.size());
        for (std::size_t d = 0; d < metric.cells.rows(); ++d) fill_cells(metric.cells.row(d), index, d);
        return metric;
    }

    void add_fold_ratios(ScoreCsv& result) const {
        constexpr std::size_t usual_folds = 10;
        bool doubtful = false;
        for (const Folds& folds : folds_) {
            const std::size_t count = layout_.fold ? folds.in_repeat.size() : folds.all.names.size();
            doubtful = doubtful || count > (layout_.fold ? usual_folds : 1);
            result.board.test_to_train.push_back(
                1 / static_cast<double>(std::max<std::size_t>(options_.folds.value_or(count), 2) - 1));
        }
        if (doubtful && !options_.folds) {
            result.assumptions.emplace_back(
                "The t-test takes a data set's rows for the folds of one cross-validation; if they are "
                "repeats, give --folds with the folds of one repeat.");
        }
    }

    const std::filesystem::path& path_;
    const ScoreCsvOptions& options_;
    CsvFile csv_;
    ScoreLayout layout_;
    DecimalMark mark_;
    NameIndex datasets_, methods_, metrics_;
    std::vector<Folds> folds_;  ///< per data set
    std::map<std::array<std::size_t, 4>, std::optional<double>>
        scores_;  ///< by metric, data set, method and fold
};

}  // namespace

ScoreCsv read_score_csv(const std::filesystem::path& path, const ScoreCsvOptions& options) {
    return ScoreCsvReader(path, options).read();
}

}  // namespace mdcbench
