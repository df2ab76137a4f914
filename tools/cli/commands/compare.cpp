#include "core/support/lists.hpp"
#include "experiments/analysis/input/score_csv.hpp"
#include "experiments/report/report.hpp"
#include "experiments/report/standalone.hpp"
#include "mdcbench/error.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

void write_comparison(const ScoreBoard& board, const Analysis& analysis,
                      const std::filesystem::path& folder) {
    if (std::filesystem::exists(folder / "manifest.json")) {
        throw InputError({.file = folder.string(),
                          .cause = "holds a suite, whose report would be replaced",
                          .cure = "give --out another folder"});
    }
    write_document(comparison_document(board, analysis, true), folder);
    note("Wrote " + (folder / "report.html").string() + ", and tables.txt, .md and .tex beside it.");
}

Status compare_scores(const Arguments& arguments) {
    const ScoreBoard board =
        read_score_csv(arguments.text("SCORES.csv"), {.metrics = arguments.list("metrics"),
                                                      .lower_is_better = arguments.has("lower-is-better"),
                                                      .folds = arguments.whole_number("folds", 2),
                                                      .format = format_from_flags(arguments),
                                                      .higher_is_better = arguments.has("higher-is-better")});
    const Analysis analysis =
        requested_analysis(board, arguments.optional_text("control"), arguments.list("against"));
    if (arguments.has("out")) write_comparison(board, analysis, arguments.text("out"));
    if (arguments.has("json")) {
        print_data(comparison_json(board, analysis));
    } else {
        print(doc::to_text(comparison_document(board, analysis, false)));
    }
    return Status::done;
}

}  // namespace

std::vector<Command> compare_commands() {
    std::vector<Option> options{
        {"control", "METHOD", "the method that meets the others (default: the first)"},
        {"against", "A,B", "those others (default: all)"},
        {"metrics", "A,B", "the metrics to compare (default: all but the accuracies per dimension)"},
        {"lower-is-better", "", "for the metrics whose names do not tell"},
        {"higher-is-better", "", "likewise"},
        {"folds", "N", "the folds of one repeat, if the file's folds count on through repeats"},
        {"out", "DIR", "also write LaTeX, Markdown, HTML and the critical-difference diagrams"},
        {"json", "", "print JSON"}};
    extend(options, format_flags());
    return {{.name = "compare",
             .summary = "Run the significance tests on a table of anyone's scores",
             .description =
                 "Gives ranks, the Wilcoxon test with and without Holm's adjustment, the Friedman and "
                 "Nemenyi tests and, if the file has folds, the corrected t-test.\n"
                 "A long file has the columns dataset, method and value. A wide one has a column dataset and "
                 "then one per method. Either may add the columns metric, fold and repeat. An empty cell is "
                 "a missing score.",
             .arguments = {{"SCORES.csv", "the scores, long or wide"}},
             .options = std::move(options),
             .examples = {"mdcbench compare results/paper/scores.csv --control ECC --against BR,CP",
                          "mdcbench compare errors.csv --lower-is-better --out comparison"},
             .run = compare_scores}};
}

}  // namespace mdcbench::cli
