#include "experiments/analysis/input/score_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/io/csv/csv_read.hpp"
#include "core/io/read.hpp"
#include "core/support/limits.hpp"
#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "core/table/table.hpp"
#include "experiments/analysis/input/score_layout.hpp"
#include "experiments/results/result_folder.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

const Metric* recognised_metric(const std::string& name) {
    const std::string bare = bare_name(name);
    for (const Metric& metric : all_metrics()) {
        if (bare == bare_name(metric.key) || name == metric.abbreviation) return &metric;
    }
    return nullptr;
}

/// Gives each name in a column its most frequent spelling.
void spell_alike(std::vector<CsvRow>& rows, std::size_t column) {
    Column names{.kind = ColumnKind::nominal};
    CategoryIndex index(names.categories);
    for (const CsvRow& row : rows) names.values.push_back(index.add(row.cells[column]));
    merge_spellings(names, rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].cells[column] = names.text(names.values[i]);
}

/// Numbers names in the order in which they first come.
struct NameOrder {
    std::vector<std::string> names;
    std::map<std::string, std::size_t> positions;

    std::size_t add(const std::string& name) {
        const auto [entry, added] = positions.emplace(name, names.size());
        if (added) names.push_back(name);
        return entry->second;
    }
};

std::size_t different_scores(const ScoreCell* cell) {
    return std::set(cell->folds.begin(), cell->folds.end()).size();
}

/// After how many folds, a multiple of `given_folds`, the scores of all `cells` come again. In doubt they
/// count as repeated, since too few folds make the t-test cautious and too many flatter it.
std::optional<std::size_t> period_of(const std::vector<ScoreCell*>& cells, std::size_t given_folds) {
    constexpr std::size_t fewest_telling_values = 3;
    if (std::ranges::max(mapped(cells, different_scores)) < fewest_telling_values) return std::nullopt;
    const std::size_t size = cells.front()->folds.size();
    for (std::size_t period = fewest_telling_values; 2 * period <= size; ++period) {
        const auto repeats = [&](const ScoreCell* cell) {
            const std::span scores(cell->folds);
            return std::ranges::equal(scores.subspan(period), scores.first(size - period));
        };
        if (size % period == 0 && period % given_folds == 0 && std::ranges::all_of(cells, repeats))
            return period;
    }
    return std::nullopt;
}

class ScoreCsvReader {
public:
    ScoreCsvReader(CsvFile csv, const std::filesystem::path& path, const ScoreCsvOptions& options)
        : path_(path),
          options_(options),
          csv_(std::move(csv)),
          layout_(csv_, path.string(), options.format.decimal) {
        if (options.lower_is_better && options.higher_is_better)
            refuse(0, "a metric cannot be better both higher and lower",
                   "give one direction, for some metrics at a time", {{"metrics"}});
        if (options.lower_is_better) given_ = Better::lower;
        if (options.higher_is_better) given_ = Better::higher;
    }

    ScoreBoard read() {
        for (const auto column : {layout_.dataset, layout_.method, layout_.metric}) {
            if (column) spell_alike(csv_.rows, *column);
        }
        remove_summaries(csv_, layout_, path_.string());
        Warnings& warnings = csv_.warnings;
        for (const CsvRow& row : csv_.rows) {
            for (const std::size_t column : layout_.numbers) add_score(row, column);
        }
        if (methods_.names.size() < 2) {
            refuse(
                0, "has the scores of fewer than two methods",
                "give the columns dataset, method and value; or a column dataset, and then one per method");
        }
        ScoreBoard board{.datasets = datasets_.names, .methods = methods_.names};
        for (const std::size_t metric : wanted_metrics())
            board.metrics.push_back(metric_scores(metric, warnings));
        if (given_ && std::ranges::count(board.metrics, *given_, &MetricScores::better) == 0)
            refuse(0, "the name '" + board.metrics.front().key + "' says that the other direction is better",
                   "rename the metric, or give no direction");
        add_fold_ratios(board, warnings);
        publish(warnings);
        return board;
    }

private:
    struct Folds {
        NameOrder all;                     ///< of every repeat
        std::vector<std::string> fold_of;  ///< the value of the fold column, for each of `all`
    };

    [[noreturn]] void refuse(std::size_t line, std::string cause, std::string cure,
                             std::vector<OptionHint> options = {}) const {
        throw InputError({.file = path_.string(),
                          .line = line,
                          .cause = std::move(cause),
                          .cure = std::move(cure),
                          .options = std::move(options)});
    }

    [[nodiscard]] std::optional<double> number_at(const CsvRow& row, std::size_t column) const {
        const std::string_view cell = row.cells[column];
        if (stands_for_no_number(cell)) return std::nullopt;
        const std::optional<double> value = layout_.score_in(cell);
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
        const std::size_t place = folds_[dataset].all.add(name_at(row, layout_.repeat, "") + '\n' + fold);
        if (place == folds_[dataset].fold_of.size()) folds_[dataset].fold_of.push_back(fold);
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
            if (!metric) refuse(0, "has no metric '" + name + "'", did_you_mean(name, metrics_.names));
            wanted.push_back(*metric);
        }
        for (std::size_t metric = 0; metric < metrics_.names.size() && options_.metrics.empty(); ++metric) {
            if (!metrics_.names[metric].starts_with(accuracy_prefix)) wanted.push_back(metric);
        }
        if (wanted.empty())
            refuse(0, "has only accuracies per dimension", "choose among them", {{"metrics"}});
        return wanted;
    }

    /// How many of a method's scores on a data set are known to be of different splits, if not all. A seed or
    /// a run changes the method alone. Under other headings, the scores show that: they come again, fold for
    /// fold. On one data set they may do so by chance, so `cells` has all data sets with these folds.
    [[nodiscard]] std::optional<std::size_t> distinct_folds(const std::vector<ScoreCell*>& cells,
                                                            const std::vector<std::string>& fold_of) const {
        constexpr std::size_t usual_folds = 10;
        const std::size_t size = fold_of.size();
        std::map<std::string, std::size_t> first_place;
        for (std::size_t at = 0; at < size; ++at) first_place.emplace(fold_of[at], at);
        const auto comes_again = [&](const ScoreCell* cell) {
            return cell->folds == mapped(fold_of, [&](const std::string& fold) {
                       return cell->folds[first_place.at(fold)];
                   });
        };
        const bool repeated = first_place.size() < size;
        if (repeated) {
            const bool seeds =
                layout_.fold ? !bare_name(csv_.header[*layout_.repeat]).starts_with("rep") : !options_.folds;
            const bool varies = std::ranges::max(mapped(cells, different_scores)) > 1;
            if (seeds || (varies && std::ranges::all_of(cells, comes_again))) return first_place.size();
        }
        if (const auto period = period_of(cells, options_.folds.value_or(1))) return period;
        // So many folds may count on through repeats, which would flatter the t-test.
        if (size > usual_folds && !repeated && !options_.folds) return 1;
        return std::nullopt;
    }

    /// A fold that no method has a score on is left out, and the result names the others. A method that lacks
    /// any of those has no mean.
    [[nodiscard]] std::vector<std::string> fill_cells(std::span<ScoreCell> cells, std::size_t metric,
                                                      std::size_t dataset) const {
        std::vector<std::vector<std::optional<double>>> folds(cells.size());
        std::vector<std::string> fold_of;
        for (std::size_t place = 0; place < folds_[dataset].all.names.size(); ++place) {
            std::vector<std::optional<double>> values(cells.size());
            for (std::size_t m = 0; m < cells.size(); ++m) {
                if (const auto found = scores_.find({metric, dataset, m, place}); found != scores_.end())
                    values[m] = found->second;
            }
            if (std::ranges::all_of(values, std::logical_not())) continue;
            for (std::size_t m = 0; m < cells.size(); ++m) folds[m].push_back(values[m]);
            fold_of.push_back(folds_[dataset].fold_of[place]);
        }
        for (std::size_t m = 0; m < cells.size(); ++m) {
            if (!folds[m].empty() && !is_among(std::nullopt, folds[m]))
                cells[m] = ScoreCell::of(std::move(folds[m]));
        }
        return fold_of;
    }

    void fill_table(Matrix<ScoreCell>& table, std::size_t metric) const {
        std::map<std::vector<std::string>, std::vector<std::size_t>> datasets_by_folds;
        for (std::size_t d = 0; d < table.rows(); ++d)
            datasets_by_folds[fill_cells(table.row(d), metric, d)].push_back(d);
        for (const auto& [fold_of, datasets] : datasets_by_folds) {
            for (std::size_t m = 0; m < table.cols(); ++m) {
                std::vector<ScoreCell*> cells;
                for (const std::size_t d : datasets) {
                    if (table(d, m).scored()) cells.push_back(&table(d, m));
                }
                if (cells.empty()) continue;
                const std::optional<std::size_t> distinct = distinct_folds(cells, fold_of);
                for (ScoreCell* cell : cells) cell->distinct_folds = distinct;
            }
        }
    }

    [[nodiscard]] Better direction(const std::string& name, Warnings& warnings) const {
        // "score" says little, and it also stands in where the file names no metric.
        const bool vague = bare_name(name) == "score";
        if (const std::optional<Better> told = direction_of(name); told && !vague) return *told;
        if (given_) return *given_;
        const bool unnamed =
            !layout_.metric &&
            (!layout_.method || (layout_.value && bare_name(csv_.header[*layout_.value]) != "score"));
        const std::string stem = dataset_name(path_);
        if (!vague || (unnamed && direction_of(stem) == Better::lower)) {
            refuse(0, "it is not known whether a higher or a lower '" + (vague ? stem : name) + "' is better",
                   "say which, or choose other metrics",
                   {{"higher_is_better"}, {"lower_is_better"}, {"metrics"}});
        }
        if (unnamed) {
            warnings.push_back({.kind = "metric_direction",
                                .text = "the file names no metric, so its numbers count as scores, of which "
                                        "a higher one is better",
                                .cure = "if they are errors or losses, say so",
                                .options = {{"lower_is_better"}}});
        }
        return Better::higher;
    }

    MetricScores metric_scores(std::size_t index, Warnings& warnings) const {
        const std::string& name = metrics_.names[index];
        const Metric* known = recognised_metric(name);
        MetricScores metric = known != nullptr ? MetricScores{name, std::string(known->title),
                                                              std::string(known->abbreviation), known->better}
                                               : MetricScores{name, name, name, direction(name, warnings)};
        const auto cells =
            static_cast<double>(metrics_.names.size() * datasets_.names.size() * methods_.names.size());
        require_memory(cells * sizeof(ScoreCell),
                       "a table of every data set, method and metric in " + path_.string());
        metric.cells = Matrix<ScoreCell>(datasets_.names.size(), methods_.names.size());
        fill_table(metric.cells, index);
        return metric;
    }

    void add_fold_ratios(ScoreBoard& board, Warnings& warnings) const {
        std::set<Warning> notes;
        for (std::size_t d = 0; d < folds_.size(); ++d) {
            const std::vector<std::string>& folds = folds_[d].fold_of;
            std::size_t count = layout_.fold ? std::set(folds.begin(), folds.end()).size() : folds.size();
            for (const MetricScores& metric : board.metrics) {
                for (const ScoreCell& cell : metric.cells.row(d)) {
                    if (cell.distinct_folds > 1U) {
                        count = std::min(count, *cell.distinct_folds);
                        notes.insert({.kind = "repeated_folds",
                                      .text = "some scores are of the same folds again, as with several "
                                              "seeds, so their t-test counts each fold once"});
                    } else if (cell.distinct_folds) {
                        notes.insert({.kind = "unknown_folds",
                                      .text = "some scores are not known to be the folds of one "
                                              "cross-validation, so they have no t-test",
                                      .cure = "if they are folds, say how many one repeat has",
                                      .options = {{"folds"}}});
                    }
                }
            }
            board.test_to_train.push_back(
                1 / static_cast<double>(std::max<std::size_t>(options_.folds.value_or(count), 2) - 1));
        }
        extend(warnings, notes);
    }

    const std::filesystem::path& path_;
    const ScoreCsvOptions& options_;
    CsvFile csv_;
    ScoreLayout layout_;
    std::optional<Better> given_;  ///< the direction that the user gave
    NameOrder datasets_, methods_, metrics_;
    std::vector<Folds> folds_;  ///< per data set
    /// By metric, data set, method and fold.
    std::map<std::array<std::size_t, 4>, std::optional<double>> scores_;
};

}  // namespace

ScoreBoard read_score_csv(const std::filesystem::path& path, const ScoreCsvOptions& options) {
    return ScoreCsvReader(read_csv(path, options.format), path, options).read();
}

ScoreBoard parse_score_csv(std::string_view bytes, const std::string& name, const ScoreCsvOptions& options) {
    return ScoreCsvReader(parse_csv(bytes, name, options.format), name, options).read();
}

}  // namespace mdcbench
