#include "core/model/predictions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <set>
#include "core/io/csv/csv_write.hpp"
#include "core/io/feature_stream.hpp"
#include "core/support/text.hpp"
#include "core/table/column_finder.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

std::string prediction_header(const TrainedModel& trained, const PredictOptions& options) {
    std::vector<std::string> names;
    if (!options.id_column.empty()) names.push_back(options.id_column);
    for (const DimensionRecord& target : trained.targets) names.push_back(target.name);
    if (options.scores) {
        for (const DimensionRecord& target : trained.targets) {
            for (const std::string& name : target.classes) names.push_back(target.name + '=' + name);
        }
    }
    if (!options.id_column.empty() && std::count(names.begin(), names.end(), options.id_column) > 1) {
        throw InputError(
            {.cause = fmt::format("the predictions already have a column '{}'", options.id_column),
             .cure = "choose an id column that is not a target"});
    }
    return csv_line(names);
}

void append_predicted_rows(std::string& text, const TrainedModel& trained, const FeatureChunk& chunk,
                           const Prediction& prediction, bool with_scores) {
    std::vector<std::vector<double>> ids;
    ids.reserve(chunk.others.columns.size());
    for (const Column& column : chunk.others.columns) ids.push_back(column.dense_values(chunk.x.rows()));
    for (std::size_t i = 0; i < chunk.x.rows(); ++i) {
        for (std::size_t c = 0; c < ids.size(); ++c)
            text += csv_field(chunk.others.columns[c].text(ids[c][i])) + ',';
        for (std::size_t j = 0; j < trained.targets.size(); ++j)
            text += csv_field(trained.targets[j].classes[prediction.classes(i, j)]) + ',';
        if (with_scores) {
            // A class that no training row had has no finite decision value.
            for (const double score : prediction.scores.row(i))
                text += (std::isfinite(score) ? exact_number(score) : "") + ',';
        }
        text.back() = '\n';
    }
}

}  // namespace

std::unique_ptr<TableReader> open_new_rows(const TrainedModel& trained, const std::filesystem::path& file,
                                           TextFormat format) {
    const std::vector<std::string>& missing = trained.training.missing_words;
    format.missing.insert(format.missing.end(), missing.begin(), missing.end());
    return open_table(file_source(file), file, format);
}

PredictSummary predict_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader,
                            const std::vector<std::size_t>& others,
                            const std::function<void(const FeatureChunk&, const Prediction&)>& take) {
    FeatureStream stream(std::move(reader), trained.encoding, others);
    PredictSummary summary;
    std::set<std::string> model_warnings;
    while (const std::optional<FeatureChunk> chunk = stream.next()) {
        // A context keeps the work done on its rows, so each chunk gets its own.
        Context context(trained.training.seed);
        take(*chunk, trained.model->predict(chunk->x, context));
        summary.rows += chunk->x.rows();
        for (std::string& warning : context.warnings()) model_warnings.insert(std::move(warning));
    }
    summary.warnings = stream.warnings();
    summary.warnings.insert(summary.warnings.end(), model_warnings.begin(), model_warnings.end());
    return summary;
}

PredictSummary write_predictions(const TrainedModel& trained, const std::filesystem::path& file,
                                 const PredictOptions& options,
                                 const std::function<void(std::string_view)>& write) {
    const MethodEntry& method = trained.settings.entry();
    if (options.scores && trained.settings.scores() == ScoreKind::none) {
        throw InputError({.cause = fmt::format("{} gives no scores", method.name),
                          .cure = "leave out --scores, or train another method"});
    }
    std::string text = prediction_header(trained, options);
    std::unique_ptr<TableReader> reader = open_new_rows(trained, file, options.format);
    std::vector<std::size_t> ids;
    if (!options.id_column.empty()) ids = {reader->finder().listed({&options.id_column, 1}, "id").front()};
    PredictSummary summary = predict_rows(
        trained, std::move(reader), ids, [&](const FeatureChunk& chunk, const Prediction& prediction) {
            append_predicted_rows(text, trained, chunk, prediction, options.scores);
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
