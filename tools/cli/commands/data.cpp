#include <fmt/format.h>

#include "core/io/formats.hpp"
#include "core/support/phrases.hpp"
#include "experiments/report/inspection.hpp"
#include "experiments/run/outside/exchange.hpp"
#include "experiments/suite/catalog/catalog.hpp"
#include "experiments/suite/config/config.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

Status list_catalog(const Arguments& arguments) {
    print(doc::to_text(catalog_document(data_dir_from_flags(arguments))));
    return Status::done;
}

Status fetch_catalog_files(const Arguments& arguments) {
    fetch_sets(arguments.has("NAME") ? arguments.all("NAME") : catalog_names(), arguments);
    return Status::done;
}

Status inspect_dataset(const Arguments& arguments) {
    DatasetOptions options = dataset_from_flags(arguments.text("FILE_OR_NAME"), arguments);
    options.read.keeps_blanks = !options.path.empty();
    const LoadedDataset dataset = open_dataset(options, data_dir_from_flags(arguments), TargetNeed::optional);
    publish(dataset.data.warnings);
    if (arguments.has("json")) {
        print_data(inspection_json(dataset));
    } else {
        print(doc::to_text(inspection_document(dataset)));
        if (dataset.data.target_names.empty())
            print("\nThe file names no target: choose the columns to predict with --targets.\n");
    }
    return Status::done;
}

Status export_folds(const Arguments& arguments) {
    Protocol protocol{.stored_folds = !arguments.has("no-stored-folds")};
    FoldOptions& folds = protocol.folds;
    folds.folds = arguments.whole_number("folds", 2, max_folds).value_or(folds.folds);
    folds.repeats = arguments.whole_number("repeats", 1, max_repeats).value_or(folds.repeats);
    folds.seed = arguments.whole_number("seed").value_or(folds.seed);
    folds.stratified = arguments.has("stratified");
    const std::string name = arguments.optional_text("format").value_or("csv");
    const std::optional<std::size_t> format = position_of(name, feature_formats);
    if (!format) refuse_option("format", "'" + name + "' is not a choice", "use csv or mtx");
    const DatasetOptions options = dataset_from_flags(arguments.text("FILE_OR_NAME"), arguments);
    const FoldedDataset dataset(open_dataset(options, data_dir_from_flags(arguments)), protocol);
    const std::filesystem::path folder =
        export_dataset(dataset, static_cast<FeatureFormat>(*format), arguments.text("out"));
    publish(dataset.record().warnings);
    print(fmt::format("Wrote {} to {}\n", counted(dataset.splits().size(), "fold"), folder.string()));
    return Status::done;
}

std::vector<Option> with_dataset_flags(std::vector<Option> options) {
    options.push_back(data_dir_flag());
    extend(options, dataset_flags());
    return options;
}

}  // namespace

std::vector<Command> data_commands() {
    const Argument source{"FILE_OR_NAME", data_file_phrase() + ", or a set of the catalog"};
    return {
        {.name = "data list",
         .summary = "List the catalog's data sets and whether their files are here",
         .options = {data_dir_flag()},
         .examples = {"mdcbench data list"},
         .run = list_catalog},
        {.name = "data fetch",
         .summary = "Download the catalog's data sets",
         .description =
             "Only this command and the option --fetch use the network. A file is stored once its SHA-256 "
             "checksum is right, and files that are already there are kept.",
         .arguments = {{"NAME", "the sets to fetch (default: all)", Arity::any}},
         .options = {data_dir_flag(), mirror_flag()},
         .examples = {"mdcbench data fetch", "mdcbench data fetch Enb emotions --data-dir ~/mdc"},
         .run = fetch_catalog_files},
        {.name = "data inspect",
         .summary = "Show how a file or a catalog set is read: rows, classes and column types",
         .arguments = {source},
         .options = with_dataset_flags({{"json", "", "print JSON"}}),
         .examples = {"mdcbench data inspect cars.csv --targets origin,cylinders",
                      "mdcbench data inspect Enb --json"},
         .run = inspect_dataset},
        {.name = "data export",
         .summary = "Write a set's encoded features and folds, for methods that run elsewhere",
         .description = "Give the same protocol as in the config that will read the predictions back.",
         .arguments = {source},
         .options = with_dataset_flags(
             {{"out", "DIR", "where to write NAME/fold_1, NAME/fold_2, ...", true},
              {"format", "csv|mtx", "the features as CSV (default) or as sparse Matrix Market"},
              {"folds", "N", "the number of folds (default: 10)"},
              {"repeats", "N", "how often to repeat the cross-validation (default: 1)"},
              {"seed", "N", "the seed of the folds (default: 0)"},
              {"stratified", "", "spread each class evenly over the folds"},
              {"no-stored-folds", "", "make new folds even if the file has its own"}}),
         .examples = {"mdcbench data export Enb --out exported"},
         .run = export_folds},
    };
}

}  // namespace mdcbench::cli
