#include <fmt/format.h>

#include <numeric>

#include "core/io/csv/csv_write.hpp"
#include "core/io/formats.hpp"
#include "core/io/output_file.hpp"
#include "core/model/predictions.hpp"
#include "core/support/lists.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/support/text_input.hpp"
#include "experiments/results/outputs.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

void note_answered(const TrainedModel& trained, const PredictSummary& summary) {
    const auto percent = [](std::size_t part, std::size_t whole) {
        return whole > 0 ? 100 * static_cast<double>(part) / static_cast<double>(whole) : 100;
    };
    std::vector<std::string> parts;
    for (std::size_t j = 0; j < trained.targets.size(); ++j) {
        if (summary.asked[j] == 0) continue;
        parts.push_back(fmt::format("{} {:.1f}%", trained.targets[j].name,
                                    percent(summary.answered[j], summary.asked[j])));
    }
    const std::size_t answered = std::reduce(summary.answered.begin(), summary.answered.end());
    const std::size_t asked = std::reduce(summary.asked.begin(), summary.asked.end());
    note(printable(fmt::format("Answered {} of {} cells ({:.1f}%){}{}.", answered, asked,
                               percent(answered, asked), parts.empty() ? "" : ": ", join(parts, ", "))));
}

/// A table of true classes can look just like predictions, so the header decides only where files take no
/// mark.
bool holds_predictions(const std::filesystem::path& file, const TrainedModel& trained, std::size_t ids) {
    if (const std::optional<bool> marked = is_marked_as_written(file)) return *marked;
    const std::string header(TextInput(file_source(file), file).next().value_or(""));
    const std::size_t at =
        header.find(join(mapped(trained.targets, [](const auto& one) { return csv_field(one.name); }), ","));
    return at != std::string::npos &&
           std::cmp_less_equal(std::ranges::count(header.substr(0, at), ','), ids) &&
           std::ranges::count(header.substr(at), ',') - std::ranges::count(header.substr(at), '=') <
               std::ssize(trained.targets);
}

Status predict(const Arguments& arguments) {
    const PredictRequest request{.id_columns = arguments.list("id"),
                                 .scores = arguments.has("scores"),
                                 .confidence = arguments.has("confidence"),
                                 .format = format_from_flags(arguments),
                                 .options = {arguments.has("known"), arguments.number("max-error")}};
    const Pipeline pipeline = Pipeline::load(arguments.text("MODEL"));
    const TrainedModel& trained = TrainedModel::of(pipeline);

    std::optional<OutputFile> out;
    if (const std::optional<std::string> path = arguments.optional_text("out")) {
        std::error_code absent;
        if (std::filesystem::equivalent(*path, arguments.text("FILE"), absent))
            refuse_option("out", "'" + *path + "' is an input and would be overwritten",
                          "choose another name");
        out.emplace(*path);
        require_replaceable(*path,
                            [&] { return holds_predictions(*path, trained, request.id_columns.size()); });
    }
    const PredictSummary summary =
        write_predictions(trained, arguments.text("FILE"), request,
                          [&](std::string_view text) { out ? out->write(text) : print_data(text); });
    if (out) {
        out->commit();
        mark_as_written(arguments.text("out"));
    }

    if (request.options.max_error) note_answered(trained, summary);
    if (request.scores) note(fmt::format("The scores are {}.", score_meaning(summary.scores)));
    if (request.confidence && summary.scores != ScoreKind::probability)
        note("This method gives no probabilities, so its confidences only rank the answers.");
    if (out) note(fmt::format("Wrote {}: {}.", arguments.text("out"), counted(summary.rows, "row")));
    return Status::done;
}

}  // namespace

std::vector<Command> predict_commands() {
    std::vector<Option> options{
        {"out", "CSV", "write to this file instead of standard output"},
        {"scores", "", "add a column TARGET=CLASS with each class's score"},
        {"confidence", "", "add a column 'TARGET confidence' with the probability of each answer"},
        {.name = "id",
         .value = "A,B",
         .help = "copy these columns of FILE in front of the predictions",
         .repeatable = true},
        {"known", "", "keep the target cells that FILE fills, and use them for the empty ones"},
        {"max-error", "SHARE",
         "abstain, with an empty cell, wherever that is needed to keep wrong answers below this share"}};
    extend(options, format_flags());
    options.push_back(threads_option());
    return {{.name = "predict",
             .summary = "Predict the targets of new rows with a saved model",
             .description = "Writes a CSV row for each row of FILE, in the same order. Features are found by "
                            "their names; other columns, the targets included, are not needed.",
             .arguments = {{"MODEL", "a file that 'mdcbench train' wrote"}, {"FILE", data_file_phrase()}},
             .options = std::move(options),
             .examples = {"mdcbench predict cars.model new.csv",
                          "mdcbench predict cars.model new.csv --id plate --confidence --out predicted.csv",
                          "mdcbench predict cars.model partly-filled.csv --known --max-error 0.05"},
             .run = predict}};
}

}  // namespace mdcbench::cli
