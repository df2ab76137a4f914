#include "core/model/model_file.hpp"
#include "experiments/report/standalone.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

PredictionCsvOptions scoring_options(const Arguments& arguments) {
    PredictionCsvOptions options{.read = options_from_flags(arguments).read, .ids = arguments.list("id")};
    if (arguments.has("model")) {
        TrainedModel trained = load_model(arguments.text("model"));
        options.trained = std::move(trained.targets);
        for (std::string& word : trained.training.missing_words)
            options.read.format.missing.push_back(std::move(word));
    }
    return options;
}

Status score_files(const Arguments& arguments) {
    const ScoredPredictions scored = score_prediction_csv(
        arguments.text("TRUTH.csv"), arguments.text("PREDICTED.csv"), scoring_options(arguments));
    if (arguments.has("json")) {
        print_data(predictions_json(scored));
    } else {
        print(doc::to_text(predictions_document(scored)));
    }
    return Status::done;
}

}  // namespace

std::vector<Command> score_commands() {
    std::vector<Option> options{
        {"model", "MODEL", "take the targets, their classes and the missing words from this model"},
        {"targets", "A,B", "the columns to score, by name or number (default: those that both files have)"},
        {"id", "A,B", "the columns that pair the rows (default: one that tells them apart, or their order)"},
        {.name = "positive",
         .value = "[TARGET=]CLASS",
         .help = "the class that counts as on (default: as in training)",
         .repeatable = true},
        {"json", "", "print JSON"}};
    extend(options, format_flags());
    return {{.name = "score",
             .summary = "Compute the metrics of anyone's predictions",
             .description =
                 "Both files need a header. Columns are matched by name, and rows by their ids or else by "
                 "position. The reading options are for the true file.\n"
                 "Multi-label data also gets the multi-label metrics. Columns TARGET=CLASS, as `predict "
                 "--scores` writes them, give the ranking metrics and, if they are probabilities, the log "
                 "loss. An empty cell is an abstention; if there are any, the share answered and each "
                 "answered class's error follow.",
             .arguments = {{"TRUTH.csv", "the true classes; other columns may stay"},
                           {"PREDICTED.csv", "the predicted classes"}},
             .options = std::move(options),
             .examples = {"mdcbench score test.csv predicted.csv",
                          "mdcbench score test.csv predicted.csv --model cars.model --id plate"},
             .run = score_files}};
}

}  // namespace mdcbench::cli
