#include "experiments/analysis/input/prediction_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/io/classes.hpp"
#include "core/io/frame_reader.hpp"
#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text_input.hpp"
#include "core/support/unicode.hpp"
#include "core/table/targets.hpp"
#include "experiments/analysis/input/row_pairing.hpp"
#include "mdcbench/metrics.hpp"

namespace mdcbench {
namespace {

/// The true file's names of the columns that `items` lists by name or number, each once.
std::vector<std::string> listed_columns(const AnswerFile& truth, const std::vector<std::string>& items,
                                        const std::string& option) {
    std::vector<std::string> names;
    for (const std::size_t j : ColumnFinder(truth.header(), truth.name()).listed(items, option))
        add_once(names, truth.header()[j]);
    return names;
}

/// The model's record of a target; null if there is no model.
const DimensionRecord* trained_target(const PredictionCsvOptions& options, const AnswerFile& truth,
                                      const std::string& name) {
    const auto found = std::ranges::find_if(options.trained, [&](const DimensionRecord& target) {
        return truth.find(target.name) == truth.find(name);
    });
    return found == options.trained.end() ? nullptr : &*found;
}

/// Gives the blank cells of a column the class of a box that is not ticked.
void read_blanks_as_unticked(Column& column) {
    const double unticked = CategoryIndex(column.categories).add(std::string(not_ticked));
    std::ranges::replace_if(column.values, is_missing, unticked);
}

/// The classes of each target, read as training reads them. The rows that lack them all leave `files`.
Table read_true_classes(PairedFiles& files, const PredictionCsvOptions& options, Warnings& warnings) {
    const std::size_t rows = files.truth.rows();
    Table truth{.rows = rows};
    for (const std::string& target : files.targets) {
        Column& column = truth.columns.emplace_back(files.truth.column(target));
        const DimensionRecord* trained = trained_target(options, files.truth, target);
        if (trained == nullptr) {
            clear_missing_marks(column, rows);
            tidy_categories(column, rows);
        } else {
            spell_as_trained(column, rows, NameIndex(trained->classes));
            if (is_among(not_ticked, trained->classes)) read_blanks_as_unticked(column);
            drop_unused_categories(column, rows);
        }
    }
    if (options.trained.empty()) fill_unticked(truth.columns, rows);
    std::vector<bool> labelled(rows);
    for (const Column& column : truth.columns) {
        if (column.missing_cells() == rows)
            files.truth.refuse("has no true class of " + in_quotes(column.name), "name the other targets",
                               {{"targets"}});
        const std::vector<double> cells = column.dense_values(rows);
        for (std::size_t i = 0; i < rows; ++i) labelled[i] = labelled[i] || !is_missing(cells[i]);
    }
    std::size_t kept = 0;
    for (std::size_t at = 0; at < files.true_rows.size(); ++at) {
        if (labelled[files.true_rows[at]]) files.predicted_rows[kept++] = files.predicted_rows[at];
    }
    files.predicted_rows.resize(kept);
    if (const std::size_t left_out =
            std::erase_if(files.true_rows, [&](std::size_t i) { return !labelled[i]; }))
        warnings.push_back({.kind = "unlabelled_rows",
                            .count = left_out,
                            .text = "left out " + counted(left_out, "row") + " without a true class"});
    if (kept == 0)
        files.truth.refuse("has no row with a true class", "check the file and the targets", {{"targets"}});
    return truth.select_rows(files.true_rows);
}

/// One target's true and predicted classes by name, on the paired rows. A missing cell is empty.
class TargetAnswers {
public:
    /// trained: the classes of the model, if it is at hand.
    TargetAnswers(const PairedFiles& files, const Column& truth, std::vector<std::string> trained)
        : files_(files),
          column_{.name = truth.name,
                  .kind = ColumnKind::nominal,
                  .declared = truth.declared || !trained.empty()},
          known_(std::move(trained)) {
        column_.categories = known_;
        CategoryIndex index(column_.categories);
        for (const std::string& name : truth.categories) static_cast<void>(index.add(name));
        if (truth.declared) known_ = column_.categories;

        const NameIndex classes(column_.categories);
        std::vector<std::string> scored;
        for (const auto& [name, scores] : files.predicted.scores_of(truth.name)) scored.push_back(name);
        classes.respell(scored);
        for (const std::string& name : scored) static_cast<void>(index.add(known_.emplace_back(name)));

        Column predicted = files.predicted.column(truth.name);
        spell_as_trained(predicted, files.predicted.rows(), NameIndex(column_.categories));
        // `predict` writes out what is not ticked. Other programs leave it blank, as the true file does.
        if (is_among(not_ticked, column_.categories) && !is_among(not_ticked, predicted.categories))
            read_blanks_as_unticked(predicted);
        const std::vector<std::string> cells = files.predicted.texts(predicted);
        for (const double value : truth.dense_values(files.true_rows.size())) {
            const std::string& answer = answers_.emplace_back(
                is_missing(value) ? "" : cells[files.predicted_rows[column_.values.size()]]);
            column_.values.push_back(is_missing(value) ? missing_value : index.add(truth.text(value)));
            if (!is_missing(value)) ++true_counts_[truth.text(value)];
            if (!answer.empty() && answer_counts_[answer]++ == 0) static_cast<void>(index.add(answer));
        }
        if (!column_.declared) sort_categories(column_, answers_.size());
    }

    /// The true classes. Its categories include those that are only predicted, or only have scores.
    [[nodiscard]] const Column& truth() const { return column_; }
    [[nodiscard]] const std::vector<std::string>& answers() const { return answers_; }

    /// Throws InputError if the two sides seem to have other names for the same classes. The frames of one
    /// fold may well lack a class, so only whole files are judged by their counts.
    void check_spelling(bool whole_files, Warnings& warnings) const {
        const auto [answer, answers] = commonest_outside(answer_counts_, true_counts_);
        const auto [truth, truths] = commonest_outside(true_counts_, answer_counts_);
        const auto is_known = [&](const std::string& name) { return is_among(name, known_); };
        if (answers == 0 ||
            (is_known(answer) && std::ranges::any_of(true_counts_, is_known, &Counts::value_type::first)))
            return;
        const bool disjoint = std::ranges::none_of(
            true_counts_, [&](const auto& entry) { return answer_counts_.contains(entry.first); });
        const bool frequent = std::min(answers, truths) >= std::max<std::size_t>(5, answers_.size() / 20);
        if ((disjoint && is_written_number(answer) != is_written_number(truth)) ||
            (whole_files && (frequent || (disjoint && true_counts_.size() > 1)))) {
            files_.predicted.refuse(
                fmt::format("{} is predicted as {} but never as {}, and {} has it the other way round",
                            in_quotes(column_.name), in_quotes(answer), in_quotes(truth),
                            files_.truth.name()),
                "spell the classes alike; if they do differ, give the model, or a column TARGET=CLASS for "
                "each class that could be predicted",
                {{"model"}});
        }
        warnings.push_back({.kind = "class_only_predicted",
                            .column = column_.name,
                            .text = "no true row has a predicted class of " + in_quotes(column_.name) +
                                    ", so it is always wrong",
                            .cells = in_quotes(answer)});
    }

private:
    using Counts = std::map<std::string, std::size_t>;

    static std::pair<std::string, std::size_t> commonest_outside(const Counts& counts, const Counts& others) {
        std::pair<std::string, std::size_t> commonest;
        for (const auto& entry : counts) {
            if (entry.second > commonest.second && !others.contains(entry.first)) commonest = entry;
        }
        return commonest;
    }

    const PairedFiles& files_;
    Column column_;
    std::vector<std::string> known_;  // the classes that a model, a header or the columns of scores list
    std::vector<std::string> answers_;
    Counts true_counts_;
    Counts answer_counts_;
};

/// Leaves the prediction without scores unless every target has a column for two classes or for its only one.
/// A class without a score is the least likely.
void add_class_scores(Prediction& prediction, const PairedFiles& files, const LabelledTable& data) {
    constexpr double rounding_allowance = 1e-3;
    const std::vector<std::size_t> offsets = Shape{0, data.y.class_counts()}.score_offsets();
    const std::vector<std::size_t>& rows = files.predicted_rows;
    Matrix<double> scores(rows.size(), offsets.back(), -std::numeric_limits<double>::infinity());
    bool shares = true;
    for (std::size_t j = 0; j < data.target_names.size(); ++j) {
        const auto columns = files.predicted.scores_of(data.target_names[j]);
        if (columns.size() < std::min<std::size_t>(2, data.class_names[j].size())) return;
        const NameIndex classes(data.class_names[j]);
        if (std::ranges::all_of(columns, [&](const auto& one) {
                return one.second->missing_cells() == files.predicted.rows();
            }))
            return;
        std::vector<double> sums(rows.size());
        for (const auto& [name, column] : columns) {
            const std::size_t place = offsets[j] + classes.find(name).value();
            const std::vector<double> cells = column->dense_values(files.predicted.rows());
            for (std::size_t i = 0; i < rows.size(); ++i) {
                if (is_missing(cells[rows[i]])) continue;
                sums[i] += scores(i, place) = cells[rows[i]];
                shares = shares && cells[rows[i]] >= 0;
            }
        }
        shares = shares && std::ranges::all_of(
                               sums, [](double sum) { return std::abs(sum - 1) <= rounding_allowance; });
    }
    prediction.scores = std::move(scores);
    prediction.kind = shares ? ScoreKind::probability : ScoreKind::decision;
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

/// Numbers the classes and chooses the positive ones, from the true classes alone and as training would.
/// Returns the predicted classes by those numbers.
Matrix<ClassId> number_classes(LabelledTable& data, PairedFiles& files, const PredictionCsvOptions& options,
                               bool whole_files) {
    Table truth = read_true_classes(files, options, data.warnings);
    std::vector<PositiveClass> positive = options.read.positive;
    std::vector<std::vector<std::string>> answers;
    for (Column& column : truth.columns) {
        const DimensionRecord* trained = trained_target(options, files.truth, column.name);
        const bool is_trained = trained != nullptr;
        const TargetAnswers target(files, column, is_trained ? trained->classes : std::vector<std::string>());
        target.check_spelling(whole_files, data.warnings);
        if (is_trained && options.read.positive.empty())
            positive.push_back({column.name, trained->classes[trained->positive]});
        column = target.truth();
        answers.push_back(target.answers());
    }
    set_classes(data, std::move(truth), positive);
    Matrix<ClassId> predicted(data.y.rows(), answers.size(), no_class);
    for (std::size_t j = 0; j < answers.size(); ++j) {
        const NameIndex classes(data.class_names[j]);
        for (std::size_t i = 0; i < predicted.rows(); ++i) {
            if (!answers[j][i].empty())
                predicted(i, j) = static_cast<ClassId>(classes.find(answers[j][i]).value());
        }
    }
    return predicted;
}

std::vector<DimensionAnswers> counted_answers(const Targets& truth, const Matrix<ClassId>& predicted,
                                              Warnings& warnings) {
    std::vector<DimensionAnswers> dimensions;
    std::size_t unanswered = 0;
    for (std::size_t j = 0; j < predicted.cols(); ++j) {
        DimensionAnswers& own = dimensions.emplace_back();
        own.by_class.resize(truth.class_counts()[j]);
        for (const std::size_t i : rows_with_class(truth, j)) {
            ++own.asked;
            if (predicted(i, j) == no_class) continue;
            for (AnswerCounts* counts : {&own.all, &own.by_class[predicted(i, j)]}) {
                ++counts->answers;
                counts->wrong += predicted(i, j) != truth(i, j) ? 1U : 0U;
            }
        }
        unanswered += own.asked - own.all.answers;
    }
    if (unanswered > 0)
        warnings.push_back(
            {.kind = "abstentions",
             .count = unanswered,
             .text = "the metrics count " + counted(unanswered, "cell") + " without a prediction as wrong"});
    return dimensions;
}

/// wanted: the one metric to measure; if null, all that apply.
ScoredPredictions score_answers(const AnswerFile& truth, const AnswerFile& predicted,
                                const PredictionCsvOptions& options, const Metric* wanted) {
    LabelledTable data;
    Warnings& warnings = data.warnings = truth.warnings();
    extend(warnings, predicted.warnings());
    std::vector<std::string> targets = options.read.targets;
    if (targets.empty()) targets = mapped(options.trained, &DimensionRecord::name);
    PairedFiles files = pair_files(truth, predicted, listed_columns(truth, options.ids, "id"),
                                   listed_columns(truth, targets, "targets"), warnings);
    Prediction prediction{.classes = number_classes(data, files, options, wanted == nullptr)};
    add_class_scores(prediction, files, data);

    const Targets& y = data.y;
    ScoredPredictions result{.rows = y.rows(),
                             .dimensions = dimensions_of(data),
                             .answers = counted_answers(y, prediction.classes, warnings)};
    if (const auto reason =
            wanted != nullptr ? why_not(*wanted, y.is_multi_label(), prediction.kind) : std::nullopt)
        throw InputError({.cause = fmt::format("{} {}", wanted->key, *reason), .cure = "use another metric"});
    result.metrics =
        wanted != nullptr ? Metrics{wanted} : applicable_metrics(y.is_multi_label(), prediction.kind);
    result.scores.accuracy = dimension_accuracy(y.classes(), prediction.classes);
    for (const Metric* metric : result.metrics)
        result.scores.metrics.push_back(measure(*metric, y, prediction));
    result.warnings = publish(warnings);
    return result;
}

}  // namespace

ScoredPredictions score_prediction_csv(const std::filesystem::path& truth,
                                       const std::filesystem::path& predicted,
                                       const PredictionCsvOptions& options) {
    const TextFormat& format = options.read.format;
    const std::string true_bytes = read_data_file(truth);
    const std::string answer_bytes = read_data_file(predicted);
    // A program wrote the predictions, most often in UTF-8, so the true file's encoding is used only if not.
    const TextFormat answer_format{.encoding = is_utf8(answer_bytes) ? "" : format.encoding,
                                   .sheet = format.sheet};
    const auto true_reader = open_table(memory_source(true_bytes), truth, format);
    const auto answer_reader = open_table(memory_source(answer_bytes), predicted, answer_format);
    answer_reader->expect(true_reader->facts().names);
    true_reader->expect(answer_reader->facts().names);
    const AnswerFile true_file(*true_reader, false);
    return score_answers(true_file, AnswerFile(*answer_reader, true), options, nullptr);
}

Measurement measure(std::string_view metric, const Frame& truth, const Frame& predicted) {
    const AnswerFile true_frame(*FrameReader::open(truth, "the true frame"), false);
    const AnswerFile answers(*FrameReader::open(predicted, "the predicted frame"), true);
    ScoredPredictions scored =
        score_answers(true_frame, answers, {.read = {.targets = true_frame.header()}}, &metric_named(metric));
    return {scored.scores.metrics[0], std::move(scored.warnings)};
}

}  // namespace mdcbench
