#include "mdcbench/pipeline.hpp"

#include "core/io/frame_reader.hpp"
#include "core/io/read.hpp"
#include "core/io/read_keys.hpp"
#include "core/model/importance.hpp"
#include "core/model/model_file.hpp"
#include "core/model/predictions.hpp"
#include "core/model/target_cells.hpp"
#include "core/support/files.hpp"
#include "core/support/lists.hpp"
#include "core/support/place.hpp"

namespace mdcbench {
namespace {

ReadOptions read_options_of(const ReadingOptions& reading, bool training) {
    ReadOptions options;
    for (auto at = reading.begin(); at != reading.end();) {
        const std::string& name = at->first;
        std::vector<std::string> values;
        for (; at != reading.end() && at->first == name; ++at) values.push_back(at->second);
        try {
            const DatasetKey& key = key_named(read_keys(), name);
            if (training ? name == "test" : !key.text_format) {
                throw InputError({.cause = training ? "is for a suite" : "is settled by training",
                                  .cure = "leave it out"});
            }
            set_read_option(options, name, values);
        } catch (const InputError& error) {
            throw placed(error, {.key = name});
        }
    }
    return options;
}

ReadOptions training_options(const TrainOptions& options) {
    ReadOptions read = read_options_of(options.reading, true);
    read.targets.insert(read.targets.begin(), options.targets.begin(), options.targets.end());
    read.keeps_blanks = true;
    return read;
}

TablePrediction predict_whole(const TrainedModel& trained, std::unique_ptr<TableReader> reader,
                              const PredictOptions& options) {
    TablePrediction whole;
    std::vector<ClassId> classes;
    std::vector<double> scores;
    const PredictSummary summary =
        predict_rows(trained, std::move(reader), {}, options, [&](const AnsweredRows& rows) {
            extend(classes, rows.prediction.classes.values());
            extend(scores, rows.prediction.scores.values());
        });
    whole.kind = summary.scores;
    whole.classes = Matrix<ClassId>::from_values(summary.rows, trained.targets.size(), std::move(classes));
    if (whole.kind != ScoreKind::none) {
        whole.scores = Matrix<double>::from_values(
            summary.rows, trained.model->shape().score_offsets().back(), std::move(scores));
    }
    whole.warnings = summary.warnings;
    return whole;
}

std::unique_ptr<TableReader> open_for(const TrainedModel& trained, const std::filesystem::path& file,
                                      const ReadingOptions& reading) {
    return open_new_rows(trained, file, read_options_of(reading, false).format);
}

}  // namespace

Pipeline Pipeline::fit(const Method& method, const std::filesystem::path& file, const TrainOptions& options) {
    const ReadOptions read = training_options(options);
    return fit_pipeline(method, {read_labelled_table(file, read), dataset_name(file), read.format.missing},
                        options);
}

Pipeline Pipeline::fit(const Method& method, const Frame& frame, const TrainOptions& options) {
    const ReadOptions read = training_options(options);
    return fit_pipeline(
        method, {label_table(*FrameReader::open(frame), read), FrameReader::name, read.format.missing},
        options);
}

Pipeline Pipeline::load(const std::filesystem::path& file) {
    return load_model(file).into_pipeline();
}

Pipeline Pipeline::load(const std::filesystem::path& file, const Method& method) {
    return load_model(file, &method).into_pipeline();
}

void Pipeline::save(const std::filesystem::path& file) const {
    trained_->settings.require_savable();
    write_file(file, model_bytes(*this));
}

TablePrediction Pipeline::predict(const std::filesystem::path& file, const ReadingOptions& reading,
                                  const PredictOptions& options) const {
    return predict_whole(*trained_, open_for(*trained_, file, reading), options);
}

TablePrediction Pipeline::predict(const Frame& frame, const PredictOptions& options) const {
    return predict_whole(*trained_, FrameReader::open(frame), options);
}

Importance Pipeline::explain(const std::filesystem::path& file, const ReadingOptions& reading,
                             std::optional<std::size_t> row) const {
    return explain_rows(*trained_, open_for(*trained_, file, reading), row).importance;
}

Importance Pipeline::explain(const Frame& frame, std::optional<std::size_t> row) const {
    return explain_rows(*trained_, FrameReader::open(frame), row).importance;
}

std::vector<double> Pipeline::held_out_accuracy() const {
    const std::optional<Decider>& decider = trained_->decider;
    return decider ? decider->accuracies() : std::vector<double>();
}

Dataset Pipeline::read(const std::filesystem::path& file, const ReadingOptions& reading) const {
    return read_test_rows(*trained_, open_for(*trained_, file, reading));
}

const Model& Pipeline::model() const {
    return *trained_->model;
}

std::string Pipeline::method_name() const {
    const MethodEntry& entry = trained_->settings.entry();
    return &entry == &own_method() ? "" : entry.name;
}

Parameters Pipeline::parameters() const {
    Parameters parameters;
    if (method_name().empty()) return parameters;
    for (const BoundParameter& one : trained_->settings.bound())
        parameters[one.parameter.name] = value_text(one.value);
    return parameters;
}

std::vector<std::string> Pipeline::feature_names() const {
    return trained_->encoding.feature_names();
}

std::vector<std::string> Pipeline::target_names() const {
    return mapped(trained_->targets, &DimensionRecord::name);
}

std::vector<std::vector<std::string>> Pipeline::class_names() const {
    return mapped(trained_->targets, &DimensionRecord::classes);
}

std::vector<std::string> Pipeline::warnings() const {
    Warnings all = trained_->reading_warnings;
    extend(all, trained_->training.warnings);
    return worded(all);
}

}  // namespace mdcbench
