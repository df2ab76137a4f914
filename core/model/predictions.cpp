#include "core/model/predictions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/io/csv/csv_write.hpp"
#include "core/io/feature_stream.hpp"
#include "core/model/method.hpp"
#include "core/model/target_cells.hpp"
#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "core/table/column_finder.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

std::string prediction_header(const TrainedModel& trained, std::vector<std::string> names,
                              const PredictRequest& request) {
    const std::size_t ids = names.size();
    for (const DimensionRecord& target : trained.targets) {
        names.push_back(target.name);
        if (!request.confidence) continue;
        names.push_back(confidence_column(target.name));
        if (std::ranges::count(trained.targets, names.back(), &DimensionRecord::name) == 0) continue;
        throw InputError(
            {.cause = fmt::format("the confidence of '{}' would have the name of a target", target.name),
             .cure = "ask for the scores instead",
             .options = {{"scores"}}});
    }
    if (request.scores) {
        for (const DimensionRecord& target : trained.targets) {
            for (const std::string& name : target.classes) names.push_back(target.name + '=' + name);
        }
    }
    for (const std::string& id : std::span(names).first(ids)) {
        if (std::ranges::count(names, id) == 1) continue;
        throw InputError({.cause = fmt::format("the predictions already have a column '{}'", id),
                          .cure = "choose an id column that is not a target"});
    }
    return csv_line(names);
}

void append_scores(std::string& text, std::span<const double> scores) {
    // A class that no training row had has no finite decision value.
    for (const double score : scores) text += (std::isfinite(score) ? exact_number(score) : "") + ',';
}

void append_rows(std::string& text, const TrainedModel& trained, const AnsweredRows& rows,
                 const PredictRequest& request) {
    const Prediction& prediction = rows.prediction;
    const Shape& shape = trained.model->shape();
    const std::vector<std::size_t> offsets = shape.score_offsets();
    const Matrix<double> probabilities =
        request.confidence ? probabilities_of(prediction, shape) : Matrix<double>();
    const auto ids = mapped(
        rows.ids, [&](const Column& column) { return column.dense_values(prediction.classes.rows()); });
    for (std::size_t i = 0; i < prediction.classes.rows(); ++i) {
        const std::size_t start = text.size();
        for (std::size_t c = 0; c < ids.size(); ++c) text += csv_field(rows.ids[c].text(ids[c][i])) + ',';
        for (std::size_t j = 0; j < trained.targets.size(); ++j) {
            const ClassId answer = prediction.classes(i, j);
            const bool given = rows.given_names != nullptr && rows.given(i, j) != no_class;
            if (given) {
                text += csv_field((*rows.given_names)[j][rows.given(i, j)]);
            } else if (answer != no_class) {
                text += csv_field(trained.targets[j].classes[answer]);
            }
            text += ',';
            if (!request.confidence) continue;
            if (given || answer != no_class)
                text += exact_number(given ? 1 : probabilities(i, offsets[j] + answer));
            text += ',';
        }
        if (request.scores) append_scores(text, prediction.scores.row(i));
        // Readers pass over an empty line, and later rows would move up.
        if (text.size() == start + 1) text.insert(start, "\"\"");
        text.back() = '\n';
    }
}

void require_possible(const TrainedModel& trained, const PredictOptions& options) {
    if (options.max_error && !(*options.max_error > 0 && *options.max_error < 1)) {
        throw InputError({.cause = fmt::format("{} cannot be the greatest error", *options.max_error),
                          .cure = "give a share above 0 and below 1, such as 0.05"});
    }
    if ((options.known || options.max_error) && !trained.decider) {
        throw InputError({.cause = fmt::format(
                              "{} needs held-out predictions of the training rows, which this model lacks",
                              options.known ? "using known targets" : "abstaining"),
                          .cure = "train it again with held-out rows",
                          .options = {{"hold_out"}}});
    }
}

/// Each chunk takes a pass through the model, which may be as large as its training rows are. Each row of it
/// gets a score for every class.
std::size_t rows_at_once(const TrainedModel& trained) {
    const std::size_t classes = trained.model->shape().score_offsets().back();
    return std::clamp<std::size_t>(FeatureStream::most_cells / classes, 16,
                                   std::max(FeatureStream::usual_rows, trained.training.rows / 2));
}

/// The errors were judged on rows like those of training. A new patient or shop is not such a row, if a
/// column shows the model who is who.
void abstain_on_new_categories(const Encoding& encoding, const Table& features, AnsweredRows& rows) {
    Matrix<ClassId>& classes = rows.prediction.classes;
    for (std::size_t f = 0; f < features.columns.size(); ++f) {
        const Column& column = features.columns[f];
        if (column.categories.empty() || encoding.features()[f].encoder->takes_new_values()) continue;
        const std::vector<std::string> names = encoding.features()[f].encoder->categories();
        const std::set<std::string_view> known(names.begin(), names.end());
        const std::vector<bool> is_known =
            mapped(column.categories, [&](const std::string& name) { return known.contains(name); });
        const std::vector<double> cells = column.dense_values(features.rows);
        for (std::size_t i = 0; i < features.rows; ++i) {
            if (is_missing(cells[i]) || is_known[static_cast<std::size_t>(cells[i])]) continue;
            for (std::size_t j = 0; j < classes.cols(); ++j) {
                if (rows.given.cols() == 0 || rows.given(i, j) == no_class) classes(i, j) = no_class;
            }
        }
    }
}

void count_answers(const AnsweredRows& rows, PredictSummary& summary) {
    const Matrix<ClassId>& classes = rows.prediction.classes;
    summary.rows += classes.rows();
    summary.scores = rows.prediction.kind;
    for (std::size_t i = 0; i < classes.rows(); ++i) {
        for (std::size_t j = 0; j < classes.cols(); ++j) {
            if (rows.given_names != nullptr && rows.given(i, j) != no_class) continue;
            ++summary.asked[j];
            summary.answered[j] += classes(i, j) != no_class ? 1U : 0U;
        }
    }
}

}  // namespace

std::unique_ptr<TableReader> open_new_rows(const TrainedModel& trained, const std::filesystem::path& file,
                                           TextFormat format) {
    extend(format.missing, trained.training.missing_words);
    std::unique_ptr<TableReader> reader = open_table(file_source(file), file, format);
    reader->expect(trained.encoding.feature_names());
    return reader;
}

PredictSummary predict_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader,
                            const std::vector<std::size_t>& ids, const PredictOptions& options,
                            const std::function<void(const AnsweredRows&)>& take) {
    require_possible(trained, options);
    std::optional<TargetCells> cells;
    std::vector<std::size_t> others = ids;
    if (options.known) extend(others, cells.emplace(trained, *reader, false).columns());
    FeatureStream stream(std::move(reader), trained.encoding, others);
    const std::vector<std::size_t> zeros(trained.targets.size());
    PredictSummary summary{0, zeros, zeros, trained.settings.scores()};
    std::set<Warning> model_warnings;
    while (const std::optional<FeatureChunk> chunk = stream.next(rows_at_once(trained))) {
        const std::span<const Column> columns = chunk->others.columns;
        AnsweredRows rows{columns.first(ids.size())};
        if (cells) {
            rows.given = cells->read(columns.subspan(ids.size()), chunk->x.rows());
            rows.given_names = &cells->class_names();
        }
        // A context keeps the work done on its rows, so each chunk gets its own.
        Context context(trained.training.seed);
        rows.prediction = trained.answer(
            chunk->x, context, cells ? cells->as_trained(rows.given) : rows.given, options.max_error);
        if (options.max_error) abstain_on_new_categories(trained.encoding, chunk->features, rows);
        take(rows);
        count_answers(rows, summary);
        for (Warning& warning : warnings_of(context)) model_warnings.insert(std::move(warning));
    }
    Warnings warnings = stream.warnings();
    if (cells) extend(warnings, cells->warnings());
    extend(warnings, model_warnings);
    summary.warnings = publish(warnings);
    return summary;
}

PredictSummary write_predictions(const TrainedModel& trained, const std::filesystem::path& file,
                                 const PredictRequest& request,
                                 const std::function<void(std::string_view)>& write) {
    const MethodEntry& method = trained.settings.entry();
    if ((request.scores || request.confidence) && trained.settings.scores() == ScoreKind::none) {
        throw InputError({.cause = fmt::format("{} gives no scores", method.name),
                          .cure = "train another method, or do not ask for them",
                          .options = {{request.scores ? "scores" : "confidence"}}});
    }
    std::unique_ptr<TableReader> reader = open_new_rows(trained, file, request.format);
    std::vector<std::string> id_names = request.id_columns;
    std::vector<std::size_t> ids;
    if (!id_names.empty()) {
        const NameIndex header(reader->facts().names);
        const auto is_name = [&](const std::string& item) { return header.find(item).has_value(); };
        // The name of one column may have a comma in it.
        if (const std::string whole = join(id_names, ","); is_name(whole)) id_names = {whole};
        ids = reader->finder().listed(id_names, "id");
        if (!std::ranges::all_of(id_names, is_name))
            id_names = mapped(ids, [&](std::size_t column) { return header.names()[column]; });
    }
    std::string text = prediction_header(trained, std::move(id_names), request);
    PredictSummary summary =
        predict_rows(trained, std::move(reader), ids, request.options, [&](const AnsweredRows& rows) {
            append_rows(text, trained, rows, request);
            write(text);
            text.clear();
        });
    write(text);
    return summary;
}

std::string_view score_meaning(ScoreKind kind) {
    switch (kind) {
        case ScoreKind::probability:
            return "probabilities; those of a target sum to 1";
        case ScoreKind::share:
            return "shares of votes; those of a target sum to 1";
        case ScoreKind::decision:
            return "decision values, not probabilities; higher means likelier";
        case ScoreKind::none:
            break;
    }
    return "not available";
}

}  // namespace mdcbench
