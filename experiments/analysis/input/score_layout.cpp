#include "experiments/analysis/input/score_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/table/folds.hpp"
#include "experiments/results/suite_results.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

std::string_view number_in(std::string_view cell) {
    return trim(cell.substr(0, cell.find("±")));
}

bool has_fraction(const CsvFile& csv, std::size_t column) {
    return std::ranges::any_of(csv.rows, [&](const CsvRow& row) {
        const std::string& cell = row.cells[column];
        return is_written_number(cell) && cell.find_first_of(".,") != std::string::npos;
    });
}

bool holds_numbers(const CsvFile& csv, std::size_t column) {
    return std::ranges::any_of(csv.rows,
                               [&](const CsvRow& row) { return is_written_number(row.cells[column]); });
}

/// A data frame's index: numbers under no heading, or under one that a program gave it.
bool is_index_column(const CsvFile& csv, std::size_t column) {
    const std::string name = bare_name(csv.header[column]);
    const bool unnamed = name == fmt::format("column{}", column + 1) || name.starts_with("unnamed:") ||
                         name == "...1" || name == "index" || name == "level0" || name == "id" ||
                         name == "no" || name == "no." || name == "#" || name == "x";
    return unnamed && std::ranges::all_of(csv.rows, [&](const CsvRow& row) {
               return row.cells[column].find_first_not_of("0123456789") == std::string::npos;
           });
}

/// "Average", "Avg. rank", "win/tie/loss" and the like.
bool names_a_summary(const std::string& label) {
    static const std::set<std::string> telling{
        "average", "averages", "avg",  "ave", "mean", "median", "total", "overall", "sum", "rank", "ranks",
        "ranking", "win",      "wins", "wtl", "std",  "sd",     "stdev", "best",    "min", "max",  "all"};
    static const std::set<std::string> others{"tie",      "ties",  "loss", "losses",  "score", "scores",
                                              "accuracy", "value", "of",   "no",      "dev",   "geometric",
                                              "grand",    "data",  "sets", "datasets"};
    std::string text = lower_case(label);
    if (text == "w/t/l") return true;
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("./-_:#()").find(c) != std::string_view::npos; }, ' ');
    std::istringstream words(text);
    bool tells = false;
    for (std::string word; words >> word;) {
        // ALL, in capitals, is a well-known set of leukaemia samples.
        if (telling.contains(word) && label != "ALL") {
            tells = true;
        } else if (!others.contains(word)) {
            return false;
        }
    }
    return tells;
}

/// One unit in the last decimal of a score.
double last_digit(const std::string& cell) {
    const std::size_t mark = std::min(cell.find_first_of(".,"), cell.size() - 1);
    const std::size_t decimals =
        std::min(cell.find_first_not_of("0123456789", mark + 1), cell.size()) - mark - 1;
    return std::pow(0.1, std::min<std::size_t>(decimals, 9));
}

/// Some scores, against which a cell that may be their mean is held.
class Summed {
public:
    void add(const std::string& cell, const ScoreLayout& layout) {
        if (const std::optional<double> score = layout.score_in(cell)) {
            scores_.push_back(*score);
            rounding_ = std::min(rounding_, last_digit(cell));
        }
    }
    [[nodiscard]] bool have_mean(const std::string& cell, const ScoreLayout& layout) const {
        const std::optional<double> value = layout.score_in(cell);
        const double sum = std::accumulate(scores_.begin(), scores_.end(), 0.0);
        return value && scores_.size() >= 2 &&
               std::abs(sum / static_cast<double>(scores_.size()) - *value) <= tolerance(cell);
    }
    /// Whether they differ so much that another score would hardly be their mean by chance.
    [[nodiscard]] bool are_spread(const std::string& cell) const {
        return scores_.size() >= 3 &&
               std::ranges::max(scores_) - std::ranges::min(scores_) > 5 * tolerance(cell);
    }

private:
    /// Each of the two roundings moves a mean by half a digit at most.
    [[nodiscard]] double tolerance(const std::string& cell) const {
        return (rounding_ + std::min(last_digit(cell), 10 * rounding_)) / 2 + 1e-12;
    }

    std::vector<double> scores_;
    double rounding_ = 1;
};

void remove_summary_rows(CsvFile& csv, const ScoreLayout& layout) {
    std::set<std::string> labels;
    std::erase_if(csv.rows, [&](const CsvRow& row) {
        for (const std::optional<std::size_t> column : {layout.dataset, layout.fold, layout.repeat}) {
            if (!column || !names_a_summary(row.cells[*column])) continue;
            if (labels.insert(row.cells[*column]).second) {
                csv.warnings.push_back(
                    {.kind = "skipped_totals",
                     .text = fmt::format("line {} sums up other rows, so it is left out", row.line),
                     .cells = in_quotes(row.cells[*column])});
            }
            return true;
        }
        return false;
    });
}

/// Refuses a last data set, or a last fold, that is the mean of the others, whatever its label and its
/// language.
void refuse_mean_rows(const CsvFile& csv, const ScoreLayout& layout, std::size_t labels,
                      const std::string& file) {
    const std::string& label = csv.rows.back().cells[labels];
    if (plain_number(label)) return;
    std::map<std::pair<std::string, std::size_t>, Summed> others;
    const auto like = [&](const CsvRow& row, std::size_t column) -> Summed& {
        std::string key;
        for (const auto part : {layout.dataset, layout.method, layout.metric, layout.fold, layout.repeat}) {
            if (part && part != labels) key += row.cells[*part] + '\n';
        }
        return others[{key, column}];
    };
    for (const CsvRow& row : csv.rows) {
        for (const std::size_t column : layout.numbers) {
            if (row.cells[labels] != label) like(row, column).add(row.cells[column], layout);
        }
    }
    bool telling = false;
    for (const CsvRow& row : csv.rows) {
        for (const std::size_t column : layout.numbers) {
            const std::string& cell = row.cells[column];
            if (row.cells[labels] != label || !layout.score_in(cell)) continue;
            if (!like(row, column).have_mean(cell, layout)) return;
            telling = telling || like(row, column).are_spread(cell);
        }
    }
    if (!telling) return;
    throw InputError({.file = file,
                      .line = csv.rows.back().line,
                      .cause = "the scores of " + in_quotes(label) + " are the means of the others",
                      .cure = "delete them or call them Average; if they are measured, move them up"});
}

/// A method may well be called Mean, so a column is left out only if it is the others' mean too.
void remove_mean_columns(CsvFile& csv, ScoreLayout& layout, const std::string& file) {
    for (const std::size_t column : std::vector(layout.numbers)) {
        if (!names_a_summary(csv.header[column])) continue;
        std::erase(layout.numbers, column);
        for (const CsvRow& row : csv.rows) {
            Summed beside;
            for (const std::size_t other : layout.numbers) beside.add(row.cells[other], layout);
            if (beside.have_mean(row.cells[column], layout)) continue;
            throw InputError(
                {.file = file,
                 .cause = "column " + in_quotes(csv.header[column]) + " may be a method or a summary",
                 .cure = "delete it, or give the method a longer name"});
        }
        csv.warnings.push_back({.kind = "skipped_totals",
                                .column = csv.header[column],
                                .text = "column " + in_quotes(csv.header[column]) +
                                        " is the mean of the others, so it is left out"});
    }
}

/// The mark that the scores can all be read with. Where both can, 1,234 must not stand beside 987.
DecimalMark decimal_mark_of(const CsvFile& csv, const std::vector<std::size_t>& columns,
                            const std::string& file) {
    const CsvRow* doubtful = nullptr;
    bool whole = false;
    for (const CsvRow& row : csv.rows) {
        for (const std::size_t column : columns) {
            const std::string_view cell = number_in(row.cells[column]);
            const std::optional<double> point = written_number(cell, DecimalMark::point);
            const std::optional<double> comma = written_number(cell, DecimalMark::comma);
            if (point.has_value() != comma.has_value())
                return point ? DecimalMark::point : DecimalMark::comma;
            if (point != comma && cell.find(',') == std::string_view::npos) return DecimalMark::point;
            if (point != comma) doubtful = &row;
            whole = whole || (point && point == comma);
        }
    }
    if (doubtful == nullptr || !whole) return DecimalMark::comma;
    throw InputError({.file = file,
                      .line = doubtful->line,
                      .cause = "the comma in a score may be a decimal mark or a thousands separator",
                      .cure = "set the decimal mark",
                      .options = {{"decimal", "point"}, {"decimal", "comma"}}});
}

}  // namespace

std::string bare_name(std::string_view name) {
    std::string bare = lower_case(name);
    std::erase_if(bare, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return bare;
}

std::optional<std::size_t> column_called(const CsvFile& csv, const std::vector<std::string>& names) {
    const auto found = std::ranges::find_first_of(names, csv.header, {}, {}, bare_name);
    return found == names.end() ? std::nullopt : position_of(*found, mapped(csv.header, bare_name));
}

ScoreLayout::ScoreLayout(const CsvFile& csv, const std::string& file, std::optional<DecimalMark> decimal)
    : numbers(all_rows(csv.header.size())) {
    const auto take = [&](const std::vector<std::string>& names) {
        const std::optional<std::size_t> column = column_called(csv, names);
        std::erase(numbers, column);
        return column;
    };
    dataset = take({"dataset", "datasets", "datasetname", "data", "task", "problem"});
    method = take({"method", "methodname", "algorithm", "classifier", "classifiername", "model", "learner"});
    metric = take({"metric", "measure"});
    fold = take({"fold", "split"});
    repeat = take({"repeat", "repetition", "run", "seed"});
    if (method) value = take({"value", "score", "mean"});

    std::size_t first = 0;
    while (first + 1 < csv.header.size() && is_index_column(csv, first)) std::erase(numbers, first++);
    if (value) numbers = {*value};
    // A wide table's first column names the data sets, whatever its heading; an index does if nothing else
    // can.
    if (!dataset && !method && !fold) {
        const bool named =
            !numbers.empty() && numbers.front() == first && (first == 0 || !holds_numbers(csv, first));
        if (named && has_fraction(csv, first)) {
            throw InputError({.file = file,
                              .cause = "column " + in_quotes(csv.header[first]) +
                                       " may hold the names of data sets or the scores of a method",
                              .cure = "call it dataset, or put such a column in front of it"});
        }
        if (named || first > 0) dataset = named ? first : 0;
        if (named) numbers.erase(numbers.begin());
    }
    mark = decimal ? *decimal : decimal_mark_of(csv, numbers, file);
}

std::optional<double> ScoreLayout::score_in(std::string_view cell) const {
    return written_number(number_in(cell), mark);
}

void remove_summaries(CsvFile& csv, ScoreLayout& layout, const std::string& file) {
    remove_summary_rows(csv, layout);
    if (!layout.method) remove_mean_columns(csv, layout, file);
    for (const std::optional<std::size_t> labels : {layout.dataset, layout.fold}) {
        if (labels && !csv.rows.empty()) refuse_mean_rows(csv, layout, *labels, file);
    }
}

}  // namespace mdcbench
