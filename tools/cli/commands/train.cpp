#include <fmt/format.h>

#include "core/io/formats.hpp"
#include "core/support/files.hpp"
#include "core/support/place.hpp"
#include "core/support/text.hpp"
#include "experiments/model_file/model_file.hpp"
#include "mdcbench/error.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

constexpr const char* default_method = "SFAM+";

MethodSettings settings_from_flags(const Arguments& arguments) {
    const MethodEntry& entry = find_method(arguments.optional_text("method").value_or(default_method));
    try {
        return MethodSettings::from_text(entry, arguments.all("set"));
    } catch (const InputError& error) {
        throw placed(error, {.key = "--set", .separator = " "});
    }
}

/// Fails now rather than after a long fit. A pipe is left alone: its reader would take this for the end.
void require_writable(const std::filesystem::path& path) {
    std::error_code unknown;
    if (!std::filesystem::is_fifo(path, unknown)) const AtomicFile trial(path);
}

Status train(const Arguments& arguments) {
    arguments.require_distinct_files("out", "FILE");
    const MethodSettings settings = settings_from_flags(arguments);
    const std::uint64_t seed = arguments.whole_number("seed").value_or(0);
    const DatasetOptions options = dataset_from_flags(arguments.text("FILE"), arguments);
    const LoadedDataset dataset = open_dataset(options, data_dir_from_flags(arguments));
    warn_all(dataset.data.warnings);
    const std::string out = arguments.text("out");
    require_writable(out);

    show_progress(fmt::format("Training {} on {} rows", settings.entry().name, dataset.data.y.rows()));
    TrainedModel trained = train_model(dataset, settings, seed);
    trained.training.missing_words = options.read.format.missing;
    warn_all(trained.training.warnings);
    save_model(trained, out);
    note(printable(fmt::format("Wrote {}: {}, trained on {} rows and {} features to predict {}.", out,
                               settings.entry().name, trained.training.rows,
                               trained.encoding.features().size(), join(dataset.data.target_names, ", "))));
    return Status::done;
}

}  // namespace

std::vector<Command> train_commands() {
    std::vector<Option> options{
        {.name = "out", .value = "MODEL", .help = "the model file to write", .required = true},
        {"method", "M",
         fmt::format("one of those that 'mdcbench methods' lists (default: {})", default_method)},
        {.name = "set",
         .value = "KEY=VALUE",
         .help = "set a parameter of the method; may be repeated",
         .repeatable = true},
        {"seed", "N", "the seed of the method's random choices (default: 0)"}};
    for (Option& option : dataset_flags({"test", "group", "scaling"})) options.push_back(std::move(option));
    options.insert(options.end(), {data_dir_flag(), threads_option()});
    return {
        {.name = "train",
         .summary = "Fit a method on all rows of a file and save the model",
         .description = "The model file needs nothing else to predict. Methods that use nearest neighbours, "
                        "the default among them, keep the encoded training rows in it.",
         .arguments = {{"FILE", data_file_phrase() + ", or the name of a set in the catalog"}},
         .options = std::move(options),
         .examples = {"mdcbench train cars.csv --targets type,brand --out cars.model",
                      "mdcbench train cars.arff --method SFAM --set lambda=10 --set k=5 --out cars.model"},
         .run = train}};
}

}  // namespace mdcbench::cli
