#include <fmt/format.h>

#include "core/io/formats.hpp"
#include "core/io/output_file.hpp"
#include "core/model/model_file.hpp"
#include "core/model/predictions.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

Status predict(const Arguments& arguments) {
    arguments.require_distinct_files("out", "FILE");
    arguments.require_distinct_files("out", "MODEL");
    const PredictOptions options{.id_column = arguments.optional_text("id").value_or(""),
                                 .scores = arguments.has("scores"),
                                 .format = format_from_flags(arguments)};
    const TrainedModel trained = load_model(arguments.text("MODEL"));

    std::optional<OutputFile> out;
    if (arguments.has("out")) out.emplace(arguments.text("out"));
    const PredictSummary summary =
        write_predictions(trained, arguments.text("FILE"), options,
                          [&](std::string_view text) { out ? out->write(text) : print_data(text); });
    if (out) out->commit();

    warn_all(summary.warnings);
    if (options.scores) note(fmt::format("The scores are {}.", score_meaning(trained.settings.scores())));
    if (out)
        note(fmt::format("Wrote {}: {} row{}.", arguments.text("out"), summary.rows,
                         summary.rows == 1 ? "" : "s"));
    return Status::done;
}

}  // namespace

std::vector<Command> predict_commands() {
    std::vector<Option> options{{"out", "CSV", "write to this file instead of standard output"},
                                {"scores", "", "add a column TARGET=CLASS with each class's score"},
                                {"id", "COLUMN", "copy this column of FILE in front of the predictions"}};
    for (Option& option : format_flags()) options.push_back(std::move(option));
    options.push_back(threads_option());
    return {{.name = "predict",
             .summary = "Predict the targets of new rows with a saved model",
             .description =
                 "Writes a CSV row for each row of FILE, in the same order. Features are found by their "
                 "names; other columns, the targets included, are not needed.",
             .arguments = {{"MODEL", "a file that 'mdcbench train' wrote"}, {"FILE", data_file_phrase()}},
             .options = std::move(options),
             .examples = {"mdcbench predict cars.model new.csv",
                          "mdcbench predict cars.model new.csv --id plate --scores --out predicted.csv"},
             .run = predict}};
}

}  // namespace mdcbench::cli
