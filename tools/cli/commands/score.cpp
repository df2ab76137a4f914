#include "experiments/report/standalone.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

Status score_files(const Arguments& arguments) {
    const ScoredPredictions scored =
        score_prediction_csv(arguments.text("TRUTH.csv"), arguments.text("PREDICTED.csv"),
                             {.targets = arguments.list("targets"),
                              .positive = arguments.optional_text("positive").value_or(""),
                              .format = format_from_flags(arguments)});
    warn_all(scored.warnings);
    if (arguments.has("json")) {
        print_data(predictions_json(scored));
    } else {
        print(doc::to_text(predictions_document(scored)));
    }
    return Status::done;
}

}  // namespace

std::vector<Command> score_commands() {
    return {{.name = "score",
             .summary = "Compute the metrics of anyone's predictions",
             .description =
                 "Both files need a header. Rows are matched by position and columns by name.\n"
                 "Multi-label data also gets the multi-label metrics. Columns TARGET=CLASS, as `predict "
                 "--scores` "
                 "writes them, give the ranking metrics and, if they are probabilities, the log loss.",
             .arguments = {{"TRUTH.csv", "the true classes; other columns may stay"},
                           {"PREDICTED.csv", "the predicted classes"}},
             .options = {{"targets", "A,B", "the columns to score (default: those that both files have)"},
                         {"positive", "CLASS",
                          "the class that counts as on (default: each label's last in sorted order)"},
                         encoding_flag(),
                         sheet_flag(),
                         {"json", "", "print JSON"}},
             .examples = {"mdcbench score test.csv predicted.csv"},
             .run = score_files}};
}

}  // namespace mdcbench::cli
